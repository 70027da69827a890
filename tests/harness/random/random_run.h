#pragma once

#include <cstdint>
#include <optional>

#include "harness/random/mix.h"
#include "harness/random/script.h"

namespace alicorn::test {

// Makes up a scenario and plays it: changes and faults, a rest, and another once every pod has gone. The seed draws the
// mix too, unless one is given. Throws a Violation if the engine breaks a law.
void play_random_run(Script& script, std::uint64_t seed, const std::optional<Mix>& given_mix = std::nullopt);

}  // namespace alicorn::test
