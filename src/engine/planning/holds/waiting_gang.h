#pragma once

#include <optional>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

// YuniKorn places a gang's placeholders one by one. These give a gang that is placed whole the time-out and the reason
// to wait that users know from there.
namespace alicorn::engine {

// For a gang that either gathers room or will never have enough. Its time-out starts once one placeholder has room.
std::optional<Plan> start_time_out(const Unit& gang, NodeIndex& index, Wait& wait);

// For a gang that holds nothing. If another unit holds nodes that the gang could use, that becomes its refusal.
void name_hold_in_the_way(const Unit& gang, const State& state, NodeIndex& index, Wait& wait);

}  // namespace alicorn::engine
