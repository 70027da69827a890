#include "engine/report/time_advice.h"

#include <absl/container/btree_set.h>
#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <ranges>

#include "engine/planning/backfill/loan_terms.h"
#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kMostStartsTried = 8;

std::string in_whole_units(Duration duration) {
  using std::chrono::floor;
  return format_duration(duration >= std::chrono::minutes(10) ? floor<std::chrono::minutes>(duration)
                                                              : floor<std::chrono::seconds>(duration));
}

// The latest planned start until which the unit could borrow enough to start.
std::optional<Instant> latest_end_of_loan(Unit& unit, const State& state, NodeIndex& index) {
  absl::btree_set<Instant, std::greater<>> starts;
  for (const Nomination* hold : state.nominations().planned()) starts.insert(hold->hold.plan.start->at);
  std::size_t tried = 0;
  for (const Instant start : starts) {
    if (start <= state.now() || ++tried > kMostStartsTried) break;
    unit.borrow({.until = start});
    Trial trial(std::bind_front(&HoldRights::binds_start, HoldRights(unit)));
    if (!limit_refusal(unit) && GangSearch(unit, index, trial).run()) return start;
  }
  return std::nullopt;
}

std::string describe_size_order(const Application& application) {
  if (application.has_waited_long)
    return "alicorn.order is smallest. It has waited for a day, so it goes before all jobs that have not.";
  return "alicorn.order is smallest, so jobs of less size times run time go first, until it has waited for a day.";
}

std::string describe_guess(const Pod& pod, const State& state) {
  const std::optional<Duration> guess = state.run_times().guess(pod);
  return fmt::format("alicorn.backfill.guesses is on. It declares no limit, so it may borrow held room if {} fits, {}.",
                     in_whole_units(guess.value_or(kAssumedRun)),
                     guess ? "the mean of its user's latest runs" : "which a user's first job counts for");
}

std::optional<std::string> describe_past_use(const Application& application) {
  const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
  const Queue& leaf = *application.queue;
  std::string shares;
  if (leaf.properties.half_life > Duration::zero())
    shares = " Its user's share is " + percent(application.accounts.front()->past_share) + ".";
  for (const Queue& queue : PathToRoot(leaf)) {
    if (queue.parent != nullptr && queue.parent->properties.half_life > Duration::zero())
      shares += fmt::format(" The share of {} is {}.", queue.path, percent(decayed_share_of(queue)));
  }
  if (shares.empty()) return std::nullopt;
  return "alicorn.fairshare.halfLife is set, so those who have used less of late go first." + shares;
}

}  // namespace

std::optional<std::string> remedy_by_limit(Pod& pod, const State& state, NodeIndex& index) {
  Unit unit(pod);
  if (pod.nomination != nullptr || unit.awaits_members() || unit.finishes_gang() || pod.has_required_node())
    return std::nullopt;
  const std::optional<Instant> end = latest_end_of_loan(unit, state, index);
  const Duration longest = end ? *end - state.now() - time_beyond_limit(unit) : Duration();
  if (longest < std::chrono::seconds(1)) return std::nullopt;

  const bool is_believed = !state.run_times().outstays_limits(*pod.spec, unit.application().user.name);
  const bool needs_deadline =
      !state.allows_preemption_in(unit.queue()) || !is_believed || unit.queue().properties.min_runtime > longest;
  if (needs_deadline && pod.is_placeholder()) return std::nullopt;
  return fmt::format("Limit its run time to {} or less with {}, to start now in room that is held for a later job.",
                     in_whole_units(longest),
                     needs_deadline ? "the pod's activeDeadlineSeconds" : "the annotation alicorn.runtime");
}

std::vector<std::string> policies_for(const Pod& pod, const State& state) {
  const QueueProperties& queue = pod.application->queue->properties;
  std::vector<std::string> policies;
  if (queue.smallest_first) policies.push_back(describe_size_order(*pod.application));
  if (queue.lends_on_guesses && pod.run_limit == kNoLimit) policies.push_back(describe_guess(pod, state));
  if (std::optional<std::string> past_use = describe_past_use(*pod.application))
    policies.push_back(std::move(*past_use));
  if (queue.preempts_within_queue) {
    policies.push_back(
        fmt::format("alicorn.preemption.withinQueue is on, so for nodes or a queue's maximum it may preempt other jobs "
                    "of its queue with a priority below {}.",
                    pod.spec->priority));
  }
  if (queue.min_runtime > Duration::zero()) {
    policies.push_back(fmt::format("alicorn.preemption.minRuntime protects the jobs of its queue for their first {}.",
                                   format_duration(queue.min_runtime)));
  }
  return policies;
}

}  // namespace alicorn::engine
