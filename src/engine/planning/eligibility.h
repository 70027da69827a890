#pragma once

#include <optional>

#include "engine/queueing/unit.h"

namespace alicorn::engine {

// When the unit may first preempt or hold room, if it has to be of that age.
Instant eligible_at(const Unit& unit, std::optional<Duration> age);

// The first pod of the unit's class that may do so now: for a gang, its own. If none may, the wait ends when one does.
Pod* first_eligible(const Unit& unit, std::optional<Duration> age, Instant now, Wait& wait);

}  // namespace alicorn::engine
