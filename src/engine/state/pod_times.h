#pragma once

#include <chrono>
#include <optional>

#include "base/time.h"
#include "engine/state/pod.h"
#include "model/expected_end.h"

// When pods end. Limits make promises, and guesses only order and estimate.
namespace alicorn::engine {

class RunTimes;

// Kubernetes' default grace period. A pod that ends this long after its limit has kept to it.
constexpr Duration kTimeToStop = std::chrono::seconds(30);

// When a placed pod's limit or loan runs out. Never, if it has neither.
Instant limit_end_of(const Pod& pod);
// Whether the pod started in held room, and its loan has run out.
inline bool outstays_loan(const Pod& pod, Instant now) { return pod.borrowed_until <= now; }

// For a placed pod: by its limit, and past that or without one by a guess. Unset if there is no telling.
std::optional<ExpectedEnd> expected_end_of(const Pod& pod, const RunTimes& run_times, Instant now);

}  // namespace alicorn::engine
