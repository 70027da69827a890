#pragma once

#include <span>
#include <string>

#include "sim/replay/outcome.h"

namespace alicorn::cli {

// The file of --jobs-out.
std::string jobs_csv(std::span<const sim::JobTimes> jobs);

}  // namespace alicorn::cli
