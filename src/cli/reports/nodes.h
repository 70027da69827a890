#pragma once

#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

std::string nodes_report(const std::vector<Json>& nodes, const Style& style);

}  // namespace alicorn::cli
