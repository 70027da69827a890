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
  backlog_.reopen_due(state_.now());
  backfill_order_.reset();
  if (backfill_retry_ <= state_.now()) {
    backfill_retry_ = kNever;
    forget_backfill();
  }
  decide_nominations();
  if (!binder_.has_room()) return End::WindowFull;
  recheck_all();
  recheck_awaiting(Requeue::OrderChanged);

  const WorkBudget budget(work_, kVisitsPerStep);
  neighbour_waits_ = false;
  for (int decisions = 0; decisions < kDecisionsPerStep && !budget.is_spent(); ++decisions) {
    pod_groups_.review_due();
    recheck_awaiting(Requeue::PeerArrived);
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
  Decision decision = plan_for(pod_set);
  carry_out(pod_set, decision);
}

Decision Pass::plan_for(const PodSet& pod_set) {
  return timed(probe_, Probe::Part::Decision, [&] { return planner_.decide(pod_set); });
}

// A plan that others may have to go before is dropped. Its class stays open, so it is made again. The pass's own
// decisions can make a hold give way, and then the refused classes that are ahead get its room, or the next hold,
// first.
void Pass::decide_in_order(const PodSet& pod_set) {
  Decision decision = plan_for(pod_set);
  if (decision && (passes_hold(*decision) || makes_hold(*decision)) && recheck_awaiting(Requeue::OrderChanged)) return;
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
  commit(*plan);
  recheck_awaiting(Requeue::OrderChanged);
  return true;
}

// None is reopened before all have been asked. That would take it out of the line, and the answers of the others would
// depend on the order of asking.
void Pass::recheck(std::vector<ClassState*> classes, absl::FunctionRef<bool(const ClassState&)> is_due) {
  std::erase_if(classes, [&](const ClassState* pod_class) {
    if (is_up_to_date(*pod_class) || !is_due(*pod_class)) return true;
    const PodSet& pod_set = pod_class->first_pod_set();
    Decision decision = plan_for(pod_set);
    if (!decision) backlog_.refuse(pod_set, std::move(decision.error()), state_);
    return !decision;
  });
  for (ClassState* pod_class : classes) backlog_.reopen(*pod_class);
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

bool Pass::recheck_all() {
  if (std::exchange(rechecked_, state_.requeues().general()) == state_.requeues().general()) return false;
  const std::uint64_t refused_so_far = backlog_.refused().added();
  recheck(backlog_.refused().all(), [&](const ClassState& pod_class) {
    const Nomination* nomination = pod_class.first_pod_set().pod_class->nomination;
    const bool is_decided_first = nomination != nullptr && nomination->is_imminent();
    const bool was_refused_with_its_gang = pod_class.refusal_serial > refused_so_far;
    return !is_decided_first && !was_refused_with_its_gang;
  });
  return true;
}

bool Pass::recheck_awaiting(Requeue event) {
  const std::uint64_t count =
      state_.requeues().of(event) + (event == Requeue::OrderChanged ? backlog_.line_changes() : 0);
  if (std::exchange(rechecked_awaiting_.at(std::to_underlying(event)), count) == count) return false;
  if (event != Requeue::PeerArrived) {
    recheck(backlog_.refused().awaiting(event), [](const ClassState&) { return true; });
    return true;
  }
  for (ClassState* pod_class : backlog_.refused().awaiting(event)) {
    if (pod_class->peers_seen != pod_class->first_pod_set().shape().attached().counters.arrivals())
      backlog_.reopen(*pod_class);
  }
  return true;
}

// The pass's own decisions may have given a refused class another chance.
bool Pass::recheck_after_any_event() {
  bool any = decide_nominations();
  any |= recheck_all();
  any |= recheck_awaiting(Requeue::PodPlaced);
  any |= recheck_awaiting(Requeue::OrderChanged);
  return any;
}

}  // namespace alicorn::engine
