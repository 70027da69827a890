#pragma once

#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/state/state.h"
#include "model/explanation.h"

// Whether a waiting pod preempts, and what would let it.
namespace alicorn::engine {

PreemptionExplanation explain_preemption(Pod& pod, const Wait& wait, Instant now);

// Searches for victims as if the pod's queue were guaranteed all that its job needs of the `lacking` resources, and
// priorities protected nobody. If it finds them, it says which of the two is in the way, and adds the remedy.
void advise_on_preemption(Pod& pod, const std::vector<ResourceName>& lacking, const Backlog& backlog,
                          const State& state, NodeIndex& index, PodExplanation& answer);

}  // namespace alicorn::engine
