#include "engine/planning/search_pacer.h"

#include <algorithm>
#include <chrono>

namespace alicorn::engine {
namespace {

constexpr std::size_t kFreeVisits = 1000;
constexpr Duration kPausePerVisit = std::chrono::microseconds(2);
constexpr Duration kQueueCredit = std::chrono::seconds(1);
// A class that keeps failing doubles its own pause, which leaves turns for the others of its queue.
constexpr Duration kLongestOwnPause = std::chrono::seconds(15);

}  // namespace

bool SearchPacer::run(Queue& leaf, FailedSearch& failed, Wait& wait,
                      absl::FunctionRef<std::optional<PreemptionStatus>()> search) {
  const Instant now = state_.now();
  const Instant allowed_at = std::max(failed.not_before, leaf.searches_paid_until - kQueueCredit);
  wait.placements_may_help = true;  // One may take another queue over its guarantee.
  if (failed.changes != state_.changes() && now < allowed_at) {
    wait.ask_again_at = std::min(wait.ask_again_at, allowed_at);
  } else if (failed.changes != state_.changes()) {
    const std::size_t visits_before = visits_;
    const std::optional<PreemptionStatus> why = search();
    if (!why) return true;
    const std::size_t visits = visits_ - visits_before;
    const Duration cost = visits > kFreeVisits ? kPausePerVisit * static_cast<Duration::rep>(visits) : Duration();
    const Duration pause = cost == Duration() ? cost : std::min(std::max(cost, 2 * failed.pause), kLongestOwnPause);
    failed = {.changes = state_.changes(), .pause = pause, .not_before = now + pause, .why = *why};
    leaf.searches_paid_until = std::max(leaf.searches_paid_until, now) + cost;
  }
  wait.preemption = failed.why;
  return false;
}

}  // namespace alicorn::engine
