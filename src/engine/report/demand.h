#pragma once

#include <utility>
#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/state/state.h"

namespace alicorn::engine {

struct Demand {
  std::vector<Pod*> pods;  // All of the backlog, in scheduling order.
  std::vector<std::pair<Pod*, PodCondition>> new_conditions;
};

// Tells the pods that more nodes would help from those that they would not, so that an autoscaler buys no node for a
// pod that its quota keeps out. It walks the backlog in scheduling order, as if the cluster were endless, charging
// each unit that fits to its queues and accounts.
Demand survey_demand(const State& state, const Backlog& backlog);

}  // namespace alicorn::engine
