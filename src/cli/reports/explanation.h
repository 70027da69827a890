#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

// A report has the summary first, then the parts that the explanation has, and the remedies last.
namespace alicorn::cli {

std::string pod_report(Json explanation, const Style& style);
// `pod_group` is the application's, if it is one.
std::string application_report(Json explanation, Json pod_group, const Style& style);

}  // namespace alicorn::cli
