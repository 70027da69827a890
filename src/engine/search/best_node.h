#pragma once

#include "engine/search/node_search.h"

namespace alicorn::engine {

// The node for a single pod, given the first that the search accepts. Soft preferences decide first. Among the nodes
// that they leave, the packing of GPUs does, or else the node sort policy. With neither in play it is `first`.
Node& best_node(NodeSearch& search, Node& first);

}  // namespace alicorn::engine
