#pragma once

#include <optional>
#include <string_view>

#include "config/problems.h"
#include "json/json.h"

namespace alicorn::plan {

// Finds a kind or a time that cannot be read. The decoders would skip such an object, or take the time for 1970, and
// the plan would be wrong without a word.
std::optional<ConfigProblem> check_kind_and_times(std::string_view kind, std::string_view api_version, Json object);

}  // namespace alicorn::plan
