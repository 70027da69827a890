#pragma once

#include <string>
#include <vector>

#include "model/explanation.h"

namespace alicorn::test {

// Every part of an explanation, a line each, for scenarios. Times are given from `now`.
std::vector<std::string> lines_of(const PodExplanation& explanation, Instant now);
std::vector<std::string> lines_of(const ApplicationExplanation& explanation);

}  // namespace alicorn::test
