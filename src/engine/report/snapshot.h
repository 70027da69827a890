#pragma once

#include <cstddef>

#include "engine/state/state.h"
#include "model/snapshot.h"

namespace alicorn::engine {

Snapshot snapshot(State& state, std::size_t most_objects);

}  // namespace alicorn::engine
