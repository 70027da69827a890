#pragma once

#include <string>
#include <vector>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

std::string nodes_report(const std::vector<Json>& nodes, const Style& style);

}  // namespace alicorn::cli
