#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>

#include "engine/planning/limits.h"
#include "engine/planning/plan.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

// A unit is let in by the fewest devices that could serve it. Those that are really chosen may be more, or count as
// other resources too, and so are checked against the quotas and the holds once more.
namespace alicorn::engine {

// Adds the step Allocate to a plan that places pods with devices. It may move a single pod to a node whose devices it
// may have, or return why the plan cannot be carried out.
std::optional<Refusal> add_devices(const Unit& unit, Plan& plan, const State& state, NodeIndex& index);

// Whether the unit's devices would fit its quotas, with these loads, once the victims have gone.
bool devices_would_fit(const Unit& unit, const Nominate& preemption, Load load, const State& state, NodeIndex& index);

}  // namespace alicorn::engine
