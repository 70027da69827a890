#pragma once

#include <expected>
#include <string>

#include "model/gang.h"
#include "workload/json.h"

namespace alicorn::workload {

// Fills in the group's labels, annotations and placement. The error is the place, the cause and the fix.
std::expected<void, std::string> read_placeholder_fields(Json entry, TaskGroupSpec& group);

}  // namespace alicorn::workload
