#pragma once

#include <cstdint>
#include <optional>

#include "cel/node.h"
#include "cel/problem.h"

namespace alicorn::cel {

// Gives each name in a parsed tree its meaning as a variable, type, macro or function, and compiles literal patterns.
std::optional<Problem> resolve(Node& root, std::uint64_t regex_steps);

}  // namespace alicorn::cel
