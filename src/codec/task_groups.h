#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "model/gang.h"

namespace alicorn::codec {

// Reads the annotation task-groups. Without members there is no gang. The error is a warning for the pod's owner.
std::expected<std::optional<GangSpec>, std::string> parse_task_groups(std::string_view text);

}  // namespace alicorn::codec
