#pragma once

#include <string>
#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/search/node_index.h"

// The part of the audit that checks the indexes which spare a pass its searches.
namespace alicorn::engine {

// Each refused class is in its retry list, and in its queue's line if its wait says so. Both are in order.
void check_refused_classes(const Backlog& backlog, std::vector<std::string>& faults);

// The nodes that are held, and those that are over their capacity.
void check_node_sets(NodeIndex& index, std::vector<std::string>& faults);

}  // namespace alicorn::engine
