#pragma once

#include <string>
#include <vector>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

std::string queues_report(const Json& root, const Style& style);

std::vector<Json> draining_queues(const Json& root);
// Says what keeps a draining queue from being removed. `applications` are those directly in the queue.
std::string draining_note(const Json& queue, const Json& applications, const Style& style);

}  // namespace alicorn::cli
