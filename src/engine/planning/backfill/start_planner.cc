#include "engine/planning/backfill/start_planner.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/planning/backfill/soonest_nodes.h"
#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/holds/node_share.h"
#include "engine/planning/holds/stalled.h"

namespace alicorn::engine {
namespace {

// A hold with no planned start moves to nodes that have one only if that is sooner than this.
constexpr Duration kUnknownWait = std::chrono::days(1);
// A plan must follow every pod's end to lend rightly, so only a search of a large cluster is paced.
constexpr std::uint64_t kFreeVisits = 20'000;

// Until when the hold goes by guesses. That ends with the first guessed start that passes, unless guesses are all
// that it ever had and its queue lends on them: most of those are wrong, so it would never lend for long.
Instant guesses_until(const Unit& unit) {
  const StartPlan& plan = unit.hold()->hold.plan;
  const bool may_slip = unit.queue().properties.lends_on_guesses && !plan.was_promised;
  return plan.first_guessed != kNever && may_slip ? plan.first_guessed + kLongestSlip : plan.first_guessed;
}

void add_late_users(const Nomination& hold, Instant now, StartPlan& plan) {
  for (const Pod* member : hold.pods) {
    if (member->nominated_node == nullptr) return;
    for (const Pod* pod : member->nominated_node->pods) {
      if (!pod->loan.is_on_guess || pod->loan.until > now || pod->application == nullptr) continue;
      std::pair user(pod->application->namespace_name(), pod->application->user.name);
      if (std::ranges::count(plan.late_users, user) == 0) plan.late_users.push_back(std::move(user));
    }
  }
}

}  // namespace

std::optional<Plan> StartPlanner::review_on_nodes(const Unit& unit, Wait& wait) {
  forget_passed_guesses(unit);
  const std::vector<Placement> held = placements_of(*unit.hold());
  StartPlan plan = plan_from(unit, [&](ReadyTimes& times) { return times.on_all(held); });
  if (std::optional<Plan> move = move_sooner(unit, plan, wait)) return move;
  wait.retry_at(unit.memory().next_guessed_end);
  return unless_same(unit, std::move(plan));
}

std::optional<Plan> StartPlanner::review_in_quota(const Unit& unit, Wait& wait) {
  if (lack_of(wait.refusal) != Lack::Quota)
    return unless_same(unit, plan_from(unit, [](ReadyTimes&) { return std::nullopt; }));
  forget_passed_guesses(unit);
  std::optional<Plan> plan;
  const auto search = [&] {
    plan = unless_same(unit, plan_from(unit, [](ReadyTimes& times) { return times.in_quotas(); }));
    return plan.has_value();
  };
  pacer_.run(unit.queue(), unit.memory().for_quota_in_time, state_.changes(), wait, search, kFreeVisits);
  wait.retry_at(unit.memory().next_guessed_end);
  return plan;
}

// By default a start that limits promise beats any that is guessed.
StartPlan StartPlanner::plan_from(const Unit& unit, Ask ask) {
  StartPlan plan = unit.hold()->hold.plan;
  const bool may_guess = state_.now() < guesses_until(unit);
  plan.lends_on_guesses = may_guess && unit.queue().properties.lends_on_guesses;
  Instant& outdated_at = unit.memory().next_guessed_end;
  const auto ask_with = [&](Guessing guessing) {
    ReadyTimes times(unit, state_, index_, guessing);
    const std::optional<Ready> ready = ask(times);
    if (ready) outdated_at = std::min(outdated_at, times.next_guessed_end());
    return ready;
  };
  std::optional<Ready> ready = ask_with(plan.lends_on_guesses ? Guessing::Always : Guessing::Never);
  if (!ready && may_guess && !plan.lends_on_guesses) ready = ask_with(Guessing::UntilPassed);

  plan.start = ready ? std::optional(ready->time) : std::nullopt;
  const Application* last = ready && ready->last != nullptr ? ready->last->application : nullptr;
  plan.waits_for_own = last != nullptr &&
                       (last->queue == &unit.queue() || last->namespace_name() == unit.application().namespace_name());
  if (ready && ready->time.basis == TimeBasis::Guesses)
    plan.first_guessed = std::min(plan.first_guessed, ready->time.at);
  plan.was_promised |= last != nullptr && ready->time.basis == TimeBasis::Limits && !ready->last->is_leaving();
  if (ready && may_guess) outdated_at = std::min(outdated_at, guesses_until(unit));
  plan.late_users.clear();
  if (plan.lends_on_guesses) add_late_users(*unit.hold(), state_.now(), plan);
  return plan;
}

std::optional<Plan> StartPlanner::move_sooner(const Unit& unit, const StartPlan& plan, Wait& wait) {
  if (state_.limit_timers().size() == 0 && !plan.lends_on_guesses) return std::nullopt;
  std::optional<std::vector<Placement>> sooner;
  const auto search = [&] { return (sooner = search_sooner(unit, plan)).has_value(); };
  if (!pacer_.run(unit.queue(), unit.memory().for_sooner_nodes, state_.changes(), wait, search, kFreeVisits))
    return std::nullopt;
  if (!unit.has_topology()) keep_members_in_place(*sooner);
  StartPlan there = plan_from(unit, [&](ReadyTimes& times) { return times.on_all(*sooner); });
  return Plan{ReplanHold{.hold = unit.hold(), .placements = std::move(*sooner)},
              PlanStart{.hold = unit.hold(), .plan = std::move(there)}};
}

// Room that a hold has gathered is given up for a guess only where its queue asks for that.
std::optional<std::vector<Placement>> StartPlanner::search_sooner(const Unit& unit, const StartPlan& plan) {
  ReadyTimes times(unit, state_, index_, plan.lends_on_guesses ? Guessing::Always : Guessing::Never);
  const Instant to_beat = plan.start ? plan.start->at : state_.now() + kUnknownWait;
  if (!unit.is_gang()) {
    Node* node = sooner_node(unit, to_beat, times, index_);
    return node != nullptr ? std::optional(std::vector{Placement{&unit.pod(), node}}) : std::nullopt;
  }
  std::optional<std::vector<Placement>> sooner = sooner_nodes(unit, to_beat, state_.now(), times, index_);
  const auto is_other = [&](const Nomination& hold) { return &hold != unit.hold(); };
  if (sooner && !displaced_by_hold(unit, count_nodes_after(*unit.hold(), *sooner), state_, is_other))
    return std::nullopt;
  return sooner;
}

// A start that is due stays as it is while time passes.
std::optional<Plan> StartPlanner::unless_same(const Unit& unit, StartPlan plan) const {
  StartPlan present = unit.hold()->hold.plan;
  if (present.start) present.start->at = std::max(present.start->at, state_.now());
  return plan == present ? std::nullopt : std::optional(Plan{PlanStart{.hold = unit.hold(), .plan = std::move(plan)}});
}

void StartPlanner::forget_passed_guesses(const Unit& unit) const {
  SearchMemory& memory = unit.memory();
  if (memory.next_guessed_end > state_.now()) return;
  memory.next_guessed_end = kNever;
  memory.for_sooner_nodes.version.reset();
  memory.for_quota_in_time.version.reset();
}

}  // namespace alicorn::engine
