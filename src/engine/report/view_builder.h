#pragma once

#include "engine/commit/volume_waits.h"
#include "engine/planning/planner.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"
#include "model/view.h"

namespace alicorn::engine {

// Fills in all but the view's own times and sync state.
ClusterView build_view(State& state, const Backlog& backlog, Planner& planner, NodeIndex& index,
                       const VolumeWaits& volumes, ViewScope scope);

}  // namespace alicorn::engine
