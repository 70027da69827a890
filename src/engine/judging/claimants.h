#pragma once

#include "engine/fit/node_finder.h"
#include "engine/fit/verdict.h"
#include "engine/state/claims.h"

namespace alicorn::engine {

// For a pod with a preemption claim or a swap: it is placed once it fits, on its node or any other. It gives up a claim
// that can no longer come true, as when a victim is overdue or the node has changed.
Verdict judge_claimant(Pod& pod, const Claims& claims, NodeFinder& finder);

}  // namespace alicorn::engine
