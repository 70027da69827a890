#pragma once

#include <optional>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"
#include "engine/state/state.h"

// Who may borrow held room, and for how long.
namespace alicorn::engine {

// The loan that the unit would need if it started now. Unset if it may not borrow.
std::optional<Loan> loan_needed_by(const Unit& unit, const State& state);
// For how long a unit may keep its room once its limit has run out.
Duration time_beyond_limit(const Unit& unit);
// Whether the hold's planned start leaves time for that loan.
bool would_lend(const Nomination& hold, const Unit& unit, Loan loan);

// Whether the unit could use the nodes that the hold is on, by a sample of them.
bool fits_nodes_of(const Nomination& hold, const Unit& unit, NodeIndex& index);
// The same, or a limited quota that it is on.
bool competes_with(const Nomination& hold, const Unit& unit, NodeIndex& index);

// For a plan that starts the unit. If it passes a hold that would lend to it, it starts on a loan even in room that
// nobody holds: the hold may give up free nodes and count on its limit instead.
void add_loan(const Unit& unit, const State& state, NodeIndex& index, Plan& plan);

}  // namespace alicorn::engine
