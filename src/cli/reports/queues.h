#pragma once

#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

std::string queues_report(Json root, const Style& style);
// Says why root uses more than its children do. Empty if it does not.
std::string foreign_note(Json root);

std::vector<Json> draining_queues(Json root);
// Says what keeps a draining queue from being removed. `applications` are those directly in the queue.
std::string draining_note(Json queue, Json applications, const Style& style);

}  // namespace alicorn::cli
