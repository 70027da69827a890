#pragma once

#include "engine/fit/node_finder.h"
#include "engine/judging/judge.h"
#include "engine/state/state.h"
#include "engine/writes/volume_waits.h"
#include "model/view.h"

namespace alicorn::engine {

// Fills in all but the view's own times and sync state.
ClusterView build_view(State& state, const Backlog& backlog, Judge& judge, NodeFinder& finder,
                       const VolumeWaits& volumes, ViewScope scope);

}  // namespace alicorn::engine
