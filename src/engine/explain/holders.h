#pragma once

#include <cstddef>
#include <vector>

#include "engine/explain/node_counts.h"
#include "engine/ordering/backlog.h"
#include "model/explanation.h"

// Who has what a waiting pod needs, and who is before it.
namespace alicorn::engine {

HeldBy holding_of(const Application& application);
std::vector<HeldBy> holders_of_limit(const Refusal& refusal);
// Of what the nearest miss lacks, on all the nodes that the pod's own rules admit.
std::vector<HeldBy> holders_of_nodes(const Shape& shape, const NodeCounts& counts, NodeFinder& finder);

std::size_t pods_ahead_of(const Pod& pod, const Backlog& backlog);

}  // namespace alicorn::engine
