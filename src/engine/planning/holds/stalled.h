#pragma once

#include <chrono>
#include <span>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"
#include "engine/state/state.h"

// A hold that has gained nothing for too long is stalled. It stays until some unit needs what it keeps.
namespace alicorn::engine {

// In a queue that lends on guesses, a hold goes on doing so for this long after its first guessed start.
constexpr Duration kLongestSlip = std::chrono::days(4);

// What a new hold of the unit counts as the time of its last gain.
Instant first_gain_of(const Unit& unit, Instant now);
// The last pods on a draining node can end many hours apart. So each time that a unit's hold is let go, its next gets
// twice the time, as long as that keeps no more room idle than all of it for one stall time-out.
Instant stalls_at(const Nomination& hold, const State& state);
// From when a hold's planned start is so near that it does not stall. Never, without one.
Instant is_near_from(const Nomination& hold, const State& state);

// These add the steps that let a stalled hold go.
void let_go_of_stalled_nodes(const Unit& unit, std::span<const Placement> placements, Plan& plan);
// For a unit that is about to start.
void let_go_of_stalled_quota(const Unit& unit, Plan& plan);
// Does nothing if the plan lets go of that hold already.
void let_go(Nomination& hold, Plan& plan);

}  // namespace alicorn::engine
