#pragma once

#include <string>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

// Resource-hours, with a column for each resource that was used.
std::string usage_report(const Json& usage, const Style& style);
// A row for each queue or user and resource, so that the columns never change.
std::string usage_csv(const Json& usage);

}  // namespace alicorn::cli
