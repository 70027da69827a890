#pragma once

#include <string>
#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Recounts every running total from the pods alone, and checks the links between records. One line for each fault.
std::vector<std::string> audit(State& state, const Backlog& backlog, NodeIndex& index, const InternTables& tables);

}  // namespace alicorn::engine
