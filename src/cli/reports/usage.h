#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Shows resource-hours, with a column for each resource that was used, then the queues' decayed shares, and then the
// spans that are missing.
std::string usage_report(Json usage, const Style& style);

}  // namespace alicorn::cli
