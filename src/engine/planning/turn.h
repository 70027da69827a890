#pragma once

#include "engine/queueing/backlog.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Of the gangs that compete for a node, a quota or a limit, only one may be partly placed: two could each hold what
// the other lacks. Returns the one that this gang must give way to, if any. Gangs can come to compete after both
// have started, as when new nodes suit both: the earlier then has the turn.
const Application* partly_placed_rival(const Application& application, State& state, const Backlog& backlog,
                                       NodeIndex& index);

}  // namespace alicorn::engine
