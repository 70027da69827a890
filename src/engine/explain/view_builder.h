#pragma once

#include "engine/fit/node_finder.h"
#include "engine/pass.h"
#include "engine/state/state.h"
#include "model/view.h"

namespace alicorn::engine {

// Fills in all but the view's own times and sync state.
ClusterView build_view(State& state, Pass& pass, NodeFinder& finder, const VolumeWaits& volumes, ViewScope scope);

}  // namespace alicorn::engine
