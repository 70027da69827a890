#pragma once

#include "engine/state/state.h"
#include "model/present.h"

namespace alicorn::engine {

Present recall(State& state);

}  // namespace alicorn::engine
