#pragma once

#include <utility>
#include <vector>

#include "engine/ordering/backlog.h"
#include "engine/state/pod.h"
#include "engine/state/queue.h"

namespace alicorn::engine {

// Tells the pods that more nodes would help from those that they would not, so that an autoscaler buys no node for a
// pod that its quota keeps out. It walks the backlog in scheduling order, as if the cluster were endless, charging
// each pod that fits to its queues and accounts. Returns the pods whose notice should change.
std::vector<std::pair<Pod*, Notice>> survey_demand(const Queue& root, const Backlog& backlog);

}  // namespace alicorn::engine
