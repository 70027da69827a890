#pragma once

#include <string>

#include "engine/search/node_index.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// If the nodes that suit a pod of that size have enough idle GPUs, but none has them together, a phrase that says so.
std::string describe_fragmentation(const Resources& size, const constraints::NodeSet& suitable, NodeIndex& index,
                                   const Trial& trial);

}  // namespace alicorn::engine
