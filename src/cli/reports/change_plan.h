#pragma once

#include <string>

#include "cli/reports/style.h"
#include "model/change_plan.h"

namespace alicorn::cli {

// Unless `in_full` is set, a long list is truncated, with a line that says by how much.
std::string change_plan_report(const ChangePlan& plan, const Style& style, bool in_full);

}  // namespace alicorn::cli
