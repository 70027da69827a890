#pragma once

#include "engine/state/state.h"
#include "model/snapshot.h"

namespace alicorn::engine {

Snapshot snapshot(State& state);

}  // namespace alicorn::engine
