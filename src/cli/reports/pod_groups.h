#pragma once

#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

// The API's PodGroup and Domain in words. A missing value gives no lines.
namespace alicorn::cli {

// "Degraded 3/4". Members that have succeeded count, as they do towards the minimum.
std::string pod_group_cell(Json group);
std::vector<std::string> pod_group_lines(Json group, const Style& style);
std::vector<std::string> domain_lines(Json domain);

}  // namespace alicorn::cli
