#include "engine/planning/holds/stalled.h"

#include <algorithm>
#include <limits>

#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

// How many such holds the nodes would have room for, or else the widest quota that it is on.
Total times_it_fits(const Nomination& hold, const State& state) {
  if (hold.hold.nodes != 0) return state.nodes().known_count() / hold.hold.nodes;
  const Resources& max = quotas_of(*hold.application)[hold.hold.quotas - 1]->max;
  Total times = std::numeric_limits<Amount>::max();
  for (const auto& [resource, amount] : hold.hold.size) {
    if (const std::optional<Total> most = max.find(resource)) times = std::min(times, *most / amount);
  }
  return times;
}

}  // namespace

Instant first_gain_of(const Unit& unit, Instant now) {
  return now - std::max(unit.queue().held_in_vain_until - now, Duration());
}

Instant stalls_at(const Nomination& hold, const State& state) {
  const Total doubled = Total{1} << holds_let_go(*hold.pods.front());
  const Total factor = doubled == 1 ? 1 : std::clamp<Total>(times_it_fits(hold, state), 1, doubled);
  const Instant when = hold.hold.gained_at + (state.configuration()->settings.holds.stall_timeout * saturated(factor));
  // A hold that has lent its room on guesses has not kept it idle, and needs time to gather it.
  constexpr Duration kTimeToDrain = std::chrono::days(7);
  const StartPlan& plan = hold.hold.plan;
  const bool has_lent = !plan.start && plan.first_guessed != kNever && hold.hold.queue->properties.lends_on_guesses;
  return has_lent ? std::max(when, plan.first_guessed + kLongestSlip + kTimeToDrain) : when;
}

// A tenant could otherwise close a cluster with a long limit on one pod, and a gang that waits for that pod.
Instant is_near_from(const Nomination& hold, const State& state) {
  const StartPlan& plan = hold.hold.plan;
  if (!plan.start) return kNever;
  const Duration timeout = state.configuration()->settings.holds.stall_timeout;
  return plan.start->at - (plan.waits_for_own ? timeout : std::max<Duration>(timeout, std::chrono::days(1)));
}

void let_go_of_stalled_nodes(const Unit& unit, std::span<const Placement> placements, Plan& plan) {
  const HoldRights rights(unit);
  for (const Placement& placement : placements) {
    for (const HoldOnNode& hold : placement.node->holds) {
      if (rights.is_only_stalled(*hold.nomination)) let_go(*hold.nomination, plan);
    }
  }
}

void let_go_of_stalled_quota(const Unit& unit, Plan& plan) {
  const HoldRights rights(unit);
  const auto would_bind = [&](const Nomination& hold) {
    return rights.is_only_stalled(hold) ? rights.binds_holder(hold) : rights.binds_start(hold);
  };
  const std::optional<Refusal> refusal = limit_refusal(unit.application(), unit.quota_size(), would_bind);
  if (!refusal) return;
  for (Nomination* hold : quota_in(*refusal)->holds) {
    if (rights.is_only_stalled(*hold) && would_bind(*hold)) let_go(*hold, plan);
  }
}

// The step goes in front, so that the hold has ended before its room is taken.
void let_go(Nomination& hold, Plan& plan) {
  for (const Step& step : plan) {
    const auto* earlier = std::get_if<LetGo>(&step);
    if (earlier == nullptr) break;
    if (earlier->hold == &hold) return;
  }
  plan.insert(plan.begin(), LetGo{&hold});
}

}  // namespace alicorn::engine
