#include "engine/state/pod_times.h"

#include <algorithm>

#include "engine/state/run_times.h"

namespace alicorn::engine {

Instant limit_end_of(const Pod& pod) {
  const Instant own = pod.run_limit != kNoLimit ? pod.placed_at + pod.run_limit : kNever;
  return std::min({own, pod.job_deadline, pod.borrowed_until});
}

std::optional<ExpectedEnd> expected_end_of(const Pod& pod, const RunTimes& run_times, Instant now) {
  if (pod.frees_room() || outstays_loan(pod, now)) return ExpectedEnd{.at = now};
  if (pod.overdue || pod.never_ends() || pod.application == nullptr) return std::nullopt;
  const Instant limit_end = limit_end_of(pod);
  if (limit_end != kNever && now < limit_end + kTimeToStop) return ExpectedEnd{.at = std::max(limit_end, now)};

  const std::optional<Duration> guess = run_times.guess(pod);
  if (!guess) return std::nullopt;
  // The longer a job has run, the longer it tends to go on. So a guess that has passed is doubled.
  Duration run = std::max<Duration>(*guess, std::chrono::seconds(1));
  while (pod.placed_at + run <= now) run *= 2;
  return ExpectedEnd{.at = pod.placed_at + run, .basis = TimeBasis::Guesses};
}

}  // namespace alicorn::engine
