#pragma once

#include <string>
#include <vector>

#include "engine/fit/node_finder.h"
#include "engine/ordering/backlog.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Recounts every running total from the pods alone, and checks the links between records. One line for each fault.
std::vector<std::string> audit(State& state, const Backlog& backlog, const NodeFinder& finder,
                               const Vocabulary& vocabulary);

}  // namespace alicorn::engine
