#pragma once

#include "engine/queueing/decision.h"
#include "engine/search/node_index.h"
#include "engine/state/nominations.h"

namespace alicorn::engine {

// For a pod with a preemption nomination or a swap: it is placed once it fits, on its node or any other. It gives up a
// nomination that can no longer come true, as when a victim is overdue or the node has changed.
Decision decide_for_nominee(Pod& pod, const Nominations& nominations, NodeIndex& index);

}  // namespace alicorn::engine
