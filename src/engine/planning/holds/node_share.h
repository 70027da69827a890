#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/planning/limits.h"
#include "engine/queueing/unit.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Beyond the largest hold, all holds together have at most a set share of the nodes, and those of one queue at most
// half of that. Two holds of gangs with topology count as one, since the first leaves all other domains to small pods.
//
// Returns the holds that must end for the unit to hold so many nodes, of those that do not bind it. Unset if even that
// would not do.
std::optional<std::vector<Nomination*>> displaced_by_hold(const Unit& unit, std::size_t nodes, const State& state,
                                                          HoldBinds binds);

}  // namespace alicorn::engine
