#pragma once

#include <string>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

// A report has the summary first, then the parts that the explanation has, and the remedies last.
namespace alicorn::cli {

std::string pod_report(const Json& explanation, const Style& style);
std::string application_report(const Json& explanation, const Style& style);

}  // namespace alicorn::cli
