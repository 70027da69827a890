#include "engine/pass.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/planning/timed.h"
#include "engine/search/trial.h"

namespace alicorn::engine {
namespace {

// Whether the plan starts a unit in room that is held for another.
bool passes_hold(const Plan& plan) {
  const auto is_on_held_node = [](const Step& step) {
    const auto* place = std::get_if<Place>(&step);
    return place != nullptr && !place->node->holds.empty() && place->pod->nomination == nullptr;
  };
  if (std::ranges::none_of(plan, is_on_held_node)) return false;
  Trial trial;
  for (const Step& step : plan | std::views::filter(is_on_held_node)) {
    const auto& place = std::get<Place>(step);
    if (!trial.fits(*place.pod->size, *place.node, Room::Free)) return true;
    trial.add(place);
  }
  return false;
}

bool makes_hold(const Plan& plan) {
  return std::ranges::any_of(plan, [](const Step& step) {
    const auto* nominate = std::get_if<Nominate>(&step);
    return nominate != nullptr && nominate->kind == NominationKind::Hold;
  });
}

}  // namespace

Pass::End Pass::run() {
  pod_groups_.review_due();
  index_.follow_storage();
  backlog_.reopen_due(state_.now());
  backfill_order_.reset();
  if (backfill_retry_ <= state_.now()) {
    backfill_retry_ = kNever;
    forget_backfill();
  }
  decide_nominations();
  if (!binder_.has_room()) return End::WindowFull;

  budget_ = WorkBudget(index_.work(), kVisitsForRefused);
  if (!rechecks_.after_general_events(budget_) || rechecks_.is_behind()) rechecks_.go_on_everywhere(budget_);
  rechecks_.after(Requeue::OrderChanged, budget_);

  budget_ = WorkBudget(index_.work(), kVisitsForOpen);
  const End end = decide_open_classes();
  if (end != End::Yielded) rechecks_.catch_up();
  return end;
}

Pass::End Pass::decide_open_classes() {
  neighbour_waits_ = false;
  for (int decisions = 0; decisions < kDecisionsPerStep && !budget_.is_spent(); ++decisions) {
    pod_groups_.review_due();
    index_.follow_storage();
    rechecks_.go_on_where_decided(budget_);
    rechecks_.after(Requeue::PeerArrived, budget_);
    const PodSet* pod_set = timed(probe_, Probe::Part::Ordering, [&] { return backlog_.next(); });
    const bool decides = pod_set != nullptr && !can_put_off(pod_set->first_pod());
    if (!decides && !recheck_after_any_event()) {
      if (pod_set != nullptr || !binder_.has_room()) return End::WindowFull;
      if (!backfill_any()) return End::AtRest;
    }
    if (!binder_.has_room()) return End::WindowFull;
    if (decides) decide_in_order(*pod_set);
  }
  return End::Yielded;
}

// Room that is given to a pod whose bind cannot go stays idle. So the pod gets it early only to keep its place ahead of
// another namespace's.
bool Pass::can_put_off(const Pod& pod) {
  if (neighbour_waits_ || !binder_.is_backed_up(pod)) return false;
  neighbour_waits_ = backlog_.any_open_outside(pod.spec->namespace_name);
  return !neighbour_waits_;
}

void Pass::decide(const PodSet& pod_set) {
  Decision decision = planner_.decide(pod_set);
  carry_out(pod_set, decision);
}

// A plan that others may have to go before is dropped. Its class stays open, so it is made again. The pass's own
// decisions can make a hold give way, and then the refused classes that are ahead get its room, or the next hold,
// first.
void Pass::decide_in_order(const PodSet& pod_set) {
  Decision decision = planner_.decide(pod_set);
  if (decision && (passes_hold(*decision) || makes_hold(*decision)) && rechecks_.after(Requeue::OrderChanged, budget_))
    return;
  if (decision && (decide_daemons_ahead_of(*decision) || backfill_ahead_of(pod_set, *decision))) return;
  carry_out(pod_set, decision);
}

bool Pass::decide_daemons_ahead_of(const Plan& plan) {
  bool any = false;
  for (const Step& step : plan) {
    const auto* place = std::get_if<Place>(&step);
    const PodSet* daemon = place == nullptr ? nullptr : backlog_.daemons().first_ahead_of(*place->pod, *place->node);
    if (daemon != nullptr) decide(*daemon);
    any |= daemon != nullptr;
  }
  return any;
}

void Pass::carry_out(const PodSet& pod_set, Decision& decision) {
  rechecks_.decided_in(*pod_set.pod_class->queue);
  if (!decision) {
    backlog_.refuse(pod_set, std::move(decision.error()), state_);
    return;
  }
  commit(*decision);
}

void Pass::commit(const Plan& plan) {
  for (const Step& step : plan) {
    if (const auto* place = std::get_if<Place>(&step)) wait_events_.placed(*place->pod);
  }
  committer_.commit(plan);
}

bool Pass::backfill_any() {
  if (state_.nominations().planned().empty() || backfilled_at_ == state_.changes()) return false;
  while (Pod* pod = backfill_order_.take_next()) {
    if (backfill(*pod)) return true;
  }
  backfilled_at_ = state_.changes();
  return false;
}

bool Pass::backfill_ahead_of(const PodSet& pod_set, const Plan& plan) {
  const auto starts_pod = [](const Step& step) { return std::holds_alternative<Place>(step); };
  if (state_.nominations().planned().empty() || std::ranges::none_of(plan, starts_pod)) return false;
  const Unit unit(pod_set.first_pod());
  while (Pod* pod = backfill_order_.take_shorter_than(unit)) {
    if (backfill(*pod)) return true;
  }
  return false;
}

// After a start the holds plan again, since they may now count on its room in place of free nodes.
bool Pass::backfill(Pod& pod) {
  Wait wait;
  const std::optional<Plan> plan = timed(probe_, Probe::Part::Decision, [&] { return planner_.backfill(pod, wait); });
  backfill_retry_ = std::min(backfill_retry_, wait.retry_time);
  if (!plan) return false;
  backfill_order_.list_successor_of(pod);
  rechecks_.decided_in(*pod.application->queue);
  commit(*plan);
  rechecks_.after(Requeue::OrderChanged, budget_);
  return true;
}

bool Pass::decide_nominations() {
  if (std::exchange(nominations_decided_, state_.requeues().general()) == state_.requeues().general()) return false;
  for (const Nomination* swap : state_.nominations().of_kind(NominationKind::Swap)) {
    if (swap->victims.empty() || swap->victims.front()->overdue) decide(*swap->pods.front()->pod_set);
  }
  for (const Nomination* preemption : state_.nominations().of_kind(NominationKind::Preemption)) {
    decide(*preemption->pods.front()->pod_set);
  }
  pod_groups_.review_due();
  return true;
}

// The pass's own decisions may have given a refused class another chance.
bool Pass::recheck_after_any_event() {
  if (rechecks_.go_on_everywhere(budget_)) return true;
  rechecks_.catch_up();
  bool any = decide_nominations();
  any |= rechecks_.after_general_events(budget_);
  any |= rechecks_.after(Requeue::PodPlaced, budget_);
  any |= rechecks_.after(Requeue::OrderChanged, budget_);
  return any;
}

}  // namespace alicorn::engine
