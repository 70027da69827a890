#pragma once

#include <string>

#include "engine/search/node_index.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// If the nodes that suit the shape have enough idle GPUs, but none has them together, a phrase that says so.
std::string describe_fragmentation(const Shape& shape, NodeIndex& index, const Trial& trial);

}  // namespace alicorn::engine
