#pragma once

#include <absl/functional/function_ref.h>

#include <optional>

#include "engine/planning/plan.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Runs a costly search, or puts it off. Returns whether it ran and succeeded.
using RunSearch = absl::FunctionRef<bool(absl::FunctionRef<bool()>)>;

// A hold on quota alone keeps no nodes. So a unit gets the quota that the holder will not need only if the plan that
// starts it leaves the holder some nodes by its planned start. Returns the refusal if not.
std::optional<Refusal> spare_quota_refusal(const Unit& unit, const Plan& plan, const State& state, NodeIndex& index,
                                           RunSearch run);

}  // namespace alicorn::engine
