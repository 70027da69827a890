#pragma once

#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Keeps the applications in the queue or below it. As in a pod's label, the path may be in any case, and may leave out
// "root.".
std::vector<Json> applications_under(const std::string& queue, std::vector<Json> applications);

std::string applications_report(const std::vector<Json>& applications, const Style& style);
std::string rejections_report(const std::vector<Json>& applications, const Style& style);

}  // namespace alicorn::cli
