#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Shows resource-hours, with a column for each resource that was used, and then the spans that are missing.
std::string usage_report(Json usage, const Style& style);
// The CSV has one row for each resource of each name, so that its columns never change. A row with no name and
// amounts of zero stands for a missing span.
std::string usage_csv(Json usage);

}  // namespace alicorn::cli
