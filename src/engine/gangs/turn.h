#pragma once

#include "engine/fit/node_finder.h"
#include "engine/ordering/backlog.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Of the gangs that compete for a node, a quota or a limit, only one may be partly placed: two could each hold what
// the other lacks. Returns that one, for a gang that holds nothing yet.
const Application* partly_placed_rival(const Application& application, State& state, const Backlog& backlog,
                                       NodeFinder& finder);

}  // namespace alicorn::engine
