#pragma once

#include "engine/planning/plan.h"
#include "engine/search/node_index.h"

namespace alicorn::engine {

// Whether the pod is a member for which a placeholder holds room.
bool has_placeholder(const Pod& pod);

// Matches such a member with a placeholder: on that one's node if it can go there, and otherwise on any. Quota is not
// asked, since the placeholder's passes to the member. Placeholders that are too small for it are released.
Decision plan_swap(Pod& member, NodeIndex& index);

}  // namespace alicorn::engine
