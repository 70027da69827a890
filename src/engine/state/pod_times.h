#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include "base/time.h"
#include "engine/state/pod.h"
#include "model/expected_end.h"

// When pods end. Limits make promises, and guesses only order and estimate.
namespace alicorn::engine {

class RunTimes;

// Kubernetes' default grace period. A pod that ends this long after its limit has kept to it.
constexpr Duration kTimeToStop = std::chrono::seconds(30);
// What a job counts for where it must count for something, and neither a limit nor a guess says.
constexpr Duration kAssumedRun = std::chrono::hours(1);

// When a placed pod's limit or loan runs out. Never, if it has neither.
inline Instant declared_end_of(const Pod& pod) {
  const Instant own = pod.run_limit != kNoLimit ? pod.placed_at + pod.run_limit : kNever;
  return std::min({own, pod.job_deadline, pod.loan.due()});
}
// The same, as long as that can be counted on. A borrower that outstays its loan can be preempted.
inline Instant limit_end_of(const Pod& pod) { return pod.outstays ? pod.loan.due() : declared_end_of(pod); }
inline bool outstays_loan(const Pod& pod) { return pod.outstays && pod.loan.due() != kNever; }

// How long a waiting pod should run, for the order: its guess, which its limit caps unless its user outstays limits.
std::optional<Duration> expected_run_of(const PodSpec& pod, Duration limit, const std::string& user,
                                        const RunTimes& run_times);

enum class Guessing : std::uint8_t {
  Never,
  UntilPassed,
  Extending,  // A guess that has passed is multiplied.
  Always,     // The same, and a pod that nothing is known of counts for kAssumedRun.
};

// For a placed pod: by its limit, and past that or without one by a guess. Unset if there is no telling.
std::optional<ExpectedEnd> expected_end_of(const Pod& pod, const RunTimes& run_times, Instant now,
                                           Guessing guessing = Guessing::Extending);

}  // namespace alicorn::engine
