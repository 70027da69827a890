#pragma once

#include <expected>
#include <string>

#include "json/json.h"
#include "model/gang.h"

namespace alicorn::codec {

// Fills in the group's labels, annotations and placement. The error is the place, the cause and the fix.
std::expected<void, std::string> read_placeholder_fields(Json entry, TaskGroupSpec& group);

}  // namespace alicorn::codec
