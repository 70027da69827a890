#pragma once

#include <string>
#include <vector>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

std::string queues_report(const Json& root, const Style& style);

std::vector<Json> draining_queues(const Json& root);
// A line on what keeps the queue, given the applications that are directly in it.
std::string draining_note(const Json& queue, const Json& applications, const Style& style);

}  // namespace alicorn::cli
