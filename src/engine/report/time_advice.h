#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/search/node_index.h"
#include "engine/state/state.h"

// What an explanation says of backfill, and of the policies of the pod's queue.
namespace alicorn::engine {

// The longest limit with which the waiting pod's unit would start now in held room. Unset if none would do.
std::optional<std::string> remedy_by_limit(Pod& pod, const State& state, NodeIndex& index);

std::vector<std::string> policies_for(const Pod& pod, const State& state);

}  // namespace alicorn::engine
