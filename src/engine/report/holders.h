#pragma once

#include <cstddef>

#include "engine/queueing/backlog.h"
#include "engine/queueing/unit.h"
#include "engine/report/node_counts.h"
#include "engine/state/state.h"
#include "model/explanation.h"

// Who has what a waiting pod needs, and who is before it.
namespace alicorn::engine {

Holders sole_holder(const Application& application);
// In the queue's subtree. With an account, only of the applications that are charged to it.
Holders holders_of_slots(const Queue& queue, const Account* account, const Unit& asker);
Holders holders_of_quota(const Queue& queue, const Account* account, const ResourceName& resource, const Unit& asker);
Resources placeholders_under(const Queue& queue, const Account* account);
// The holders of what the nearest miss lacks, on all the nodes that the pod's own rules admit.
Holders holders_of_nodes(const Shape& shape, const NodeCounts& counts, const State& state, NodeIndex& index);

std::size_t pods_ahead_of(const Pod& pod, const Backlog& backlog);

}  // namespace alicorn::engine
