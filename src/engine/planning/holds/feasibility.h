#pragma once

#include <cstdint>

#include "engine/planning/search_pacer.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"

namespace alicorn::engine {

enum class Feasible : std::uint8_t { No, Yes, NotKnownYet };

// Whether the unit's quotas and the nodes would have room for all of it once they are drained, with no regard for
// holds.
Feasible could_ever_start(const Unit& unit, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait);

}  // namespace alicorn::engine
