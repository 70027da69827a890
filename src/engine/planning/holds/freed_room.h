#pragma once

#include <vector>

#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"

namespace alicorn::engine {

// Room that comes free outside a gang's hold is gone before a paced search could see it. So the members that lack most
// move at once to the nodes that have gained room for a whole member since the last look. Returns the moves, which are
// none for a gang whose members mind other pods or ask for topology.
std::vector<Placement> moves_to_freed_room(const Unit& gang, NodeIndex& index);

}  // namespace alicorn::engine
