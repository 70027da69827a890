#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace alicorn::test {

using Lines = std::vector<std::string>;

// Plays some lines. If they fail in the way that matters, returns those that took part.
using Reproducer = std::function<std::optional<Lines>(const Lines&)>;

// Leaves out lines, and parts of lines, until no single one can go without the failure going too.
Lines shrink(Lines failing, const Reproducer& reproduce);

}  // namespace alicorn::test
