#pragma once

#include <memory>

#include "engine/state/state.h"
#include "model/facts.h"

// No Kubernetes object shows a hold or a pause. A copy of the engine is given them, or it would not go on as the
// original does.
namespace alicorn::engine {

std::shared_ptr<const WaitingPlans> plans_of(State& state);
void adopt_pasts(const WaitingPlans& plans, State& state);
// Skips the holds whose units or nodes are no longer the same.
void adopt_holds(const WaitingPlans& plans, State& state);

}  // namespace alicorn::engine
