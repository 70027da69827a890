#pragma once

#include <cstddef>
#include <span>

#include "engine/queueing/backlog.h"
#include "engine/state/state.h"
#include "model/view.h"

namespace alicorn::engine {

// Fills in what waits, as people count it: a gang's member and the placeholder that waits in its stead are one pod, and
// pods wait before they are admitted too. The view must have its queues, and its applications if it is a full one.
void add_waiting_counts(State& state, const Backlog& backlog, ViewScope scope, ClusterView& view);
// The same count for one application.
std::size_t waiting_pods_of(const Application& application, std::span<const Pod* const> unadmitted,
                            const Backlog& backlog);

}  // namespace alicorn::engine
