#pragma once

#include "engine/search/node_index.h"
#include "engine/search/room_needed.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// Counts how many members the free room of the nodes could take, which is far cheaper than to place them. False means
// that no search would succeed. The answer is true once the budget is spent.

// With no regard for holds. All units with the same need share one count.
bool may_fit_free_room(const RoomNeeded& need, NodeIndex& index, const WorkBudget& budget);
// Beside the holds that bind in the trial.
bool may_fit_free_room(const RoomNeeded& need, const Trial& trial, NodeIndex& index, const WorkBudget& budget);

}  // namespace alicorn::engine
