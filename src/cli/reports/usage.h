#pragma once

#include <string>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

// Shows resource-hours, with a column for each resource that was used.
std::string usage_report(const Json& usage, const Style& style);
// The CSV has one row for each resource of each queue or user, so that its columns never change.
std::string usage_csv(const Json& usage);

}  // namespace alicorn::cli
