#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Shows resource-hours, with a column for each resource that was used.
std::string usage_report(Json usage, const Style& style);
// The CSV has one row for each resource of each queue or user, so that its columns never change.
std::string usage_csv(Json usage);

}  // namespace alicorn::cli
