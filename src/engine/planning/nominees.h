#pragma once

#include "engine/planning/plan.h"
#include "engine/search/node_index.h"
#include "engine/state/nominations.h"

namespace alicorn::engine {

// For a unit that has preempted, or that swaps. It is placed once all of it fits on its nodes, and a single pod also
// once it fits on any other. It gives up a nomination that can no longer come true, as when a victim is overdue or a
// node has changed.
Decision follow_nomination(Nomination& nomination, const Nominations& nominations, NodeIndex& index);

}  // namespace alicorn::engine
