#include "engine/state/pod_times.h"

#include <algorithm>

#include "base/limits.h"
#include "engine/state/application.h"
#include "engine/state/run_times.h"

namespace alicorn::engine {

std::optional<Duration> expected_run_of(const PodSpec& pod, Duration limit, const std::string& user,
                                        const RunTimes& run_times) {
  if (limit == kNoLimit) return run_times.guess(pod, user);
  if (run_times.outstays_limits(pod, user)) return std::max(*run_times.guess(pod, user), limit);
  return run_times.guess(pod, user, limit).value_or(limit);
}

std::optional<ExpectedEnd> expected_end_of(const Pod& pod, const RunTimes& run_times, Instant now, Guessing guessing) {
  if (pod.frees_room()) return ExpectedEnd{.at = now};
  if (pod.overdue || pod.never_ends() || pod.application == nullptr) return std::nullopt;
  const Instant limit_end = limit_end_of(pod);
  if (limit_end != kNever && !(pod.outstays && pod.delete_failed)) return ExpectedEnd{.at = std::max(limit_end, now)};
  if (guessing == Guessing::Never) return std::nullopt;

  // A limit counts from the bind, so a slow image pull alone can make a pod a little late.
  constexpr Duration kUsualOverrun = std::chrono::minutes(10);
  if (pod.outstays && now < declared_end_of(pod) + kUsualOverrun)
    return ExpectedEnd{.at = declared_end_of(pod) + kUsualOverrun, .basis = TimeBasis::Guesses};

  const std::optional<Duration> guess = run_times.guess(pod);
  if (!guess && guessing != Guessing::Always) return std::nullopt;
  // The longer a job has run, the longer it tends to go on.
  constexpr int kGrowth = 10;
  Duration run = std::max<Duration>(guess.value_or(kAssumedRun), std::chrono::seconds(1));
  if (guessing == Guessing::UntilPassed && pod.placed_at + run <= now) return std::nullopt;
  while (pod.placed_at + run <= now) run += std::min<Duration>(run, limits::kLongestRunLimit) * (kGrowth - 1);
  return ExpectedEnd{.at = pod.placed_at + run, .basis = TimeBasis::Guesses};
}

}  // namespace alicorn::engine
