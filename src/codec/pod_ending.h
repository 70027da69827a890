#pragma once

#include "json/json.h"
#include "model/ending.h"

namespace alicorn::codec {

// How a pod ended, going by its last version. It is never Cancelled: only the engine knows whether the pod had a node.
Ending ending_of(Json pod);

}  // namespace alicorn::codec
