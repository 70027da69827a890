#pragma once

#include <optional>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// For a unit that holds room and cannot start. If only borrowers that have outstayed their loans keep it waiting, it
// preempts those that it needs gone. A loan's terms were known, so nothing that protects other victims applies.
std::optional<Plan> preempt_late_borrowers(const Unit& unit, const State& state, NodeIndex& index, Wait& wait);

}  // namespace alicorn::engine
