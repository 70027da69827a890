#include "engine/planning/planner.h"

#include <utility>

#include "engine/planning/backfill/late_borrowers.h"
#include "engine/planning/backfill/loan_terms.h"
#include "engine/planning/backfill/spare_quota.h"
#include "engine/planning/device_choices.h"
#include "engine/planning/holds/waiting_gang.h"
#include "engine/planning/limits.h"
#include "engine/planning/nominees.h"
#include "engine/planning/paused.h"
#include "engine/planning/swap.h"
#include "engine/planning/timed.h"
#include "engine/queueing/unit_needs.h"

namespace alicorn::engine {
namespace {

// Each swap is looked at after every departure, and deletions cannot go faster than their window anyway.
constexpr std::size_t kMostSwapsAtOnce = 512;

// Room that is taken before all placeholders exist could be taken for nothing: the API server may refuse the rest.
bool lacks_placeholders(const Unit& unit) {
  const Gang& gang = *unit.application().gang;
  std::size_t waiting = 0;
  for (const TaskGroup& group : gang.groups) waiting += group.waiting.size();
  const bool some_back_off = unit.pod_count() != waiting;
  return !gang.creation.complete || some_back_off;
}

// Why the unit is not looked at yet, whatever room there is.
std::optional<Refusal> not_ready(const Unit& unit) {
  const Pod& pod = unit.pod();
  const Application& application = unit.application();
  if (!pod.spec->unsupported->empty()) return Unsupported{};
  if (is_paused(pod)) return QueuePaused{};
  if (application.pod_group && !pod.in_minimum && !application.pod_group->admits_surplus) return AwaitsGroup{};
  if (!application.gang || (pod.nomination != nullptr && pod.nomination->is_imminent())) return std::nullopt;
  const Gang& gang = *application.gang;
  const bool waits = pod.is_placeholder()
                         ? lacks_placeholders(unit) || application.nominees != 0
                         : gang.keeps_pods_waiting() || (has_placeholder(pod) && gang.leaving >= kMostSwapsAtOnce);
  return waits ? std::optional<Refusal>(AwaitsGang{}) : std::nullopt;
}

}  // namespace

Decision Planner::decide(const PodSet& pod_set) {
  index_.work().visits += kVisitsPerDecision;
  return timed(probe_, Probe::Part::Decision, [&] { return decide_for(pod_set.first_pod()); });
}

Decision Planner::decide_for(Pod& pod) {
  const Unit unit(pod);
  if (std::optional<Refusal> refusal = not_ready(unit)) {
    return pod.nomination != nullptr ? Plan{EndNomination{pod.nomination}} : wait_for(std::move(*refusal));
  }
  if (pod.nomination != nullptr && pod.nomination->is_imminent()) {
    Decision decision = follow_nomination(*pod.nomination, state_.nominations(), index_);
    return decision && add_devices(unit, *decision, state_, index_) ? Plan{EndNomination{pod.nomination}} : decision;
  }
  if (pod.nomination == nullptr && has_placeholder(pod)) return plan_swap(pod, index_);

  Wait wait;
  std::optional<Plan> plan = start(unit, wait, Asker::Pass);
  if (wait.is_for_chosen_devices) {  // Victims and holds are chosen by the unit's size, which fits.
    return pod.nomination != nullptr ? Decision(Plan{EndNomination{pod.nomination}}) : std::unexpected(std::move(wait));
  }
  if (!plan) plan = preempt_late_borrowers(unit, state_, index_, wait);
  if (!plan) plan = preemptor_.plan(unit, wait);
  if (!plan) plan = holds_.plan(unit, wait);
  if (!plan) return std::unexpected(std::move(wait));
  return std::move(*plan);
}

bool Planner::has_free_room(const PodSet& pod_set) {
  const Unit unit(pod_set.first_pod());
  return !unit.is_gang() && !limit_refusal(unit) && has_free_node(index_, pod_set.shape());
}

std::optional<Plan> Planner::backfill(Pod& pod, Wait& wait) {
  index_.work().visits += kVisitsPerDecision;
  Unit unit(pod);
  const bool is_under_way = has_placeholder(pod) || (pod.nomination != nullptr && pod.nomination->is_imminent());
  if (is_under_way || not_ready(unit)) return std::nullopt;
  const std::optional<Refusal> refusal = limit_refusal(unit);
  const std::optional<Loan> loan = loan_needed_by(unit, state_);
  if (!loan || (refusal && lack_of(*refusal) == Lack::Slot)) return std::nullopt;  // Slots are not lent.
  unit.borrow(*loan);
  return start(unit, wait, Asker::Pass);
}

// A class that would now wait for something else, or for other events, counts as one that may have a plan.
Prospect Planner::screen(RetryListState& list) {
  using enum Prospect;
  const std::optional<NeedKey>& need = list.key->need;
  if (!need || list.rule_changes_seen != rule_changes_for(*list.key, index_)) return Any;
  if (need->lack == Lack::Other) return None;

  const Unit first(list.classes.front().first_pod());
  const Refusal refusal = limit_refusal(first).value_or(NoNode{});
  const bool meets_holds = quota_in(refusal) != nullptr ? !quota_in(refusal)->holds.empty() : placer_.any_holds();
  if (lack_of(refusal) != need->lack || (meets_holds && !list.key->awaits_order)) return Any;
  if (need->preemption_obstacle && !preemptor_.obstacle(first, refusal)) return Any;
  if (need->lack == Lack::Slot || need->needs_other_nodes) return None;
  if (need->lack == Lack::Quota) return holds_.is_quota_worth_holding(first, refusal) ? Any : None;

  if (!need->room || list.no_room_as_of == state_.changes()) return FrontOfLine;
  const WorkBudget budget(index_.work(), list.classes.size() * kVisitsPerDecision);
  const bool sums_allow = !first.is_gang() || has_room_in_all(first.size(), state_, index_);
  if (sums_allow && placer_.may_have_room(first, need->room, budget)) return AnyWithRoom;
  list.no_room_as_of = state_.changes();
  return FrontOfLine;
}

std::optional<Plan> Planner::start(const Unit& unit, Wait& wait, Asker asker) {
  const auto run_search = [&](absl::FunctionRef<bool()> search) {
    PacedSearch& last = unit.loan().is_taken() ? unit.memory().for_lent_quota : unit.memory().for_spare_quota;
    return asker == Asker::Pass && spare_quota_pacer_.run(unit.queue(), last, state_.changes(), wait, search);
  };
  Probe* probe = asker == Asker::Pass ? probe_ : nullptr;
  std::optional<Refusal> refusal = limit_refusal(unit);
  if (!refusal) {
    std::optional<Plan> plan = timed(probe, Probe::Part::NodeSearch, [&] { return placer_.place(unit, wait); });
    if (!plan) return std::nullopt;
    refusal = add_devices(unit, *plan, state_, index_);
    wait.is_for_chosen_devices = refusal.has_value();
    if (refusal) wait.retry_on(Requeue::PodPlaced);  // Once other pods have its nodes, it waits for nodes.
    if (!refusal) refusal = spare_quota_refusal(unit, *plan, state_, index_, run_search);
    if (!refusal) add_loan(unit, state_, index_, *plan);
    if (!refusal) return plan;
  }
  const QuotaUsage* quota = quota_in(*refusal);
  if (quota != nullptr && !quota->holds.empty()) wait.retry_on(Requeue::OrderChanged);
  wait.refusal = std::move(*refusal);
  return std::nullopt;
}

std::optional<Wait> Planner::current_wait(const PodSet& pod_set) {
  const Unit unit(pod_set.first_pod());
  std::optional<Wait> wait = pod_set.state().wait;
  if (state_.standing_by()) {  // No pass has asked.
    const bool awaits_swap = has_placeholder(unit.pod());
    const Refusal no_room = unit.is_gang() ? Refusal(NoRoomForGang{}) : Refusal(NoNode{});
    const std::optional<Refusal> refusal = unit.pod().is_placeholder() ? std::nullopt : not_ready(unit);
    wait = Wait{.refusal = refusal.value_or(awaits_swap ? Refusal(AwaitsGang{}) : no_room),
                .preemption = PreemptionStatus::NotSearchedYet};
  }
  if (!wait || lack_of(wait->refusal) == Lack::Other) return wait;

  if (std::optional<Refusal> refusal = limit_to_report(unit)) {
    wait->refusal = std::move(*refusal);
  } else if (!unit.is_gang()) {
    wait->is_for_chosen_devices = false;
    if (start(unit, *wait, Asker::Report)) return std::nullopt;
  } else if (lack_of(wait->refusal) != Lack::Nodes && !meets_held_quota(wait->refusal) &&
             !wait->is_for_chosen_devices) {
    return std::nullopt;
  }
  if (wait->is_for_chosen_devices) return wait;
  if (wait->in_line && unit.is_gang() && lack_of(wait->refusal) == Lack::Nodes) {
    wait->refusal = NoRoomForGang{};
    name_hold_in_the_way(unit, state_, index_, *wait);
  }
  wait->preemption = preemptor_.obstacle(unit, wait->refusal).value_or(wait->preemption);
  return wait;
}

}  // namespace alicorn::engine
