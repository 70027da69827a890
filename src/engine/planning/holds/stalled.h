#pragma once

#include <span>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"

// A stalled hold stays until some unit needs what it keeps. These add the steps that then let it go.
namespace alicorn::engine {

void let_go_of_stalled_nodes(const Unit& unit, std::span<const Placement> placements, Plan& plan);
// For a unit that is about to start.
void let_go_of_stalled_quota(const Unit& unit, Plan& plan);
// Does nothing if the plan lets go of that hold already.
void let_go(Nomination& hold, Plan& plan);

}  // namespace alicorn::engine
