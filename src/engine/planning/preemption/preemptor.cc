#include "engine/planning/preemption/preemptor.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "engine/planning/eligibility.h"
#include "engine/planning/precedence.h"
#include "engine/planning/preemption/victim_search.h"
#include "engine/planning/timed.h"

namespace alicorn::engine {
namespace {

std::optional<Duration> preemption_delay_of(const Unit& unit) {
  if (unit.is_trusted_daemon()) return std::nullopt;
  return std::min(unit.queue().properties.preemption_delay, kLongestDelay);
}

// That quota would go to the holder, and not to the unit.
bool victims_would_free_held_quota(const Unit& unit) {
  const HoldRights rights(unit);
  const auto binds = [&](const Nomination& hold) { return rights.binds_preemptor(hold); };
  const auto is_short = [&](const QuotaUsage* quota) {
    Resources held;
    for (const Nomination* hold : quota->holds) {
      if (binds(*hold)) held += hold->hold.size;
    }
    return std::ranges::any_of(unit.quota_size(), [&](const auto& e) {
      const std::optional<Total> max = quota->max.find(e.name);
      return max && held[e.name] != 0 && quota->taken(e.name) + held[e.name] + e.amount > *max;
    });
  };
  auto quotas = quotas_of(unit.application());
  quotas.pop_back();  // The root's maximum is the nodes' capacity.
  return std::ranges::any_of(quotas, is_short);
}

// Members within minResources are part of the minimum too: Spark's is only the driver.
bool is_beyond_minimum(const Unit& unit) {
  const PodGroup* group = unit.application().pod_group.get();
  if (group == nullptr || unit.pod().in_minimum) return false;
  Resources with_unit = group->placed_size;
  for (const PodSet& pod_set : unit.pod().pod_set->owner->pod_sets) {
    if (pod_set.first_pod().is_nominated_for(NominationKind::Preemption)) with_unit += *pod_set.shape()->size;
  }
  const auto is_owed = [&](const auto& e) { return with_unit[e.name] < group->min_resources[e.name]; };
  return std::ranges::none_of(unit.size(), is_owed);
}

// Whether no amount of room would let the pods start.
bool can_never_start(const Shape& shape, NodeIndex& index) {
  Trial trial;
  NodeSearch search(index, shape, trial, Room::Any);
  return !shape->unsupported.empty() || !search.checks() || search.scan([](Node&) { return true; }) == nullptr;
}

// Placeholders do not show what is wrong with the members that they stand for.
bool has_too_few_viable_members(const Unit& gang, NodeIndex& index) {
  struct Members {
    std::int64_t viable = 0;
    bool any_not_viable = false;
  };
  absl::flat_hash_map<const TaskGroup*, Members> groups;
  for (const PodSet& pod_set : gang.pod().pod_set->owner->pod_sets) {
    const TaskGroup* group = pod_set.pod_class->task_group;
    if (group == nullptr || pod_set.pod_class->with_gang) continue;
    const bool is_viable = !can_never_start(pod_set.shape(), index);
    groups[group].viable += is_viable ? std::ssize(pod_set.pods) : 0;
    groups[group].any_not_viable |= !is_viable;
  }
  return std::ranges::any_of(groups, [](const auto& entry) {
    return entry.second.any_not_viable && entry.second.viable < entry.first->spec->members;
  });
}

void list_in_victim_order(const State& state, NodeIndex& index, std::vector<Pod*>& allocations) {
  allocations.clear();
  index.order().first([&](const Node& node) {
    std::ranges::copy_if(node.pods, std::back_inserter(allocations),
                         [](const Pod* pod) { return pod->application != nullptr; });
    return false;
  });
  index.work().visits += allocations.size();
  sort_for_guarantee(allocations, state.disruption_budgets());
}

}  // namespace

Instant preempts_from(const Unit& unit) { return eligible_at(unit, preemption_delay_of(unit)); }

std::vector<Pod*> victims_if(const Unit& unit, Supposing supposing, const State& state, NodeIndex& index) {
  const Trial none;
  constexpr Sparing kSparing = Sparing::WithinAllShortages;
  if (!state.disruption_budgets().known() || victims_would_free_held_quota(unit) ||
      PreemptionScope(unit, none, state.now(), Right::Guarantee, kSparing, supposing).obstacle() ||
      (unit.pod().is_placeholder() && has_too_few_viable_members(unit, index))) {
    return {};
  }
  std::vector<Pod*> allocations;
  auto outcome = VictimSearch(unit, state, index, Right::Guarantee, kSparing, supposing).run([&]() -> const auto& {
    list_in_victim_order(state, index, allocations);
    return allocations;
  });
  return outcome ? std::move(outcome->victims) : std::vector<Pod*>();
}

std::optional<Plan> Preemptor::plan(const Unit& unit, Wait& wait) {
  const std::optional<PreemptionStatus> in_the_way = obstacle(unit, wait.refusal);
  wait.preemption = in_the_way.value_or(PreemptionStatus::TooYoung);
  if (in_the_way && unit.queue().properties.preempts_within_queue) wait.retry_on(Requeue::PodPlaced);
  Pod* pod = in_the_way ? nullptr : first_eligible(unit, preemption_delay_of(unit), state_.now(), wait);
  wait.next_victim_search = in_the_way ? VictimSearchDue::Never : VictimSearchDue::AtRetryTime;
  if (pod == nullptr) return std::nullopt;

  SearchMemory& memory = unit.memory();
  if (memory.next_victim_of_age <= state_.now()) {
    memory.next_victim_of_age = kNever;
    memory.for_victims.version.reset();
  }
  if (memory.for_victims.version == state_.changes() || !pacer_.is_paused(unit.queue(), memory.for_victims))
    wait.next_victim_search = VictimSearchDue::AfterAnyChange;
  std::optional<Plan> plan;
  const auto run = [&] { return (plan = search(Unit(*pod))).has_value(); };
  if (unit.is_trusted_daemon()) {  // Its search is of one node, and must not wait for its queue's other searches.
    run();
  } else {
    pacer_.run(unit.queue(), unit.memory().for_victims, state_.changes(), wait, run);
  }
  wait.preemption = memory.why_no_victims;
  wait.retry_at(memory.next_victim_of_age);
  const bool any_change_helps =
      state_.nominations().has(NominationKind::Hold) || wait.preemption == PreemptionStatus::MemberCannotStart;
  wait.retry_on(any_change_helps ? Requeue::OrderChanged : Requeue::PodPlaced);
  return plan;
}

std::optional<PreemptionStatus> Preemptor::obstacle(const Unit& unit, const Refusal& refusal) const {
  const auto* full = std::get_if<QueueFull>(&refusal);
  const bool lacks_queue_quota = full != nullptr && full->quota->parent != nullptr && !unit.is_daemon();
  if (lack_of(refusal) != Lack::Nodes && !lacks_queue_quota) return PreemptionStatus::NoUse;
  if (unit.is_trusted_daemon()) return std::nullopt;
  if (!state_.partition().preemption) return PreemptionStatus::SwitchedOff;
  if (!unit.may_preempt()) return PreemptionStatus::PodNeverPreempts;
  if (is_beyond_minimum(unit)) return PreemptionStatus::BeyondMinimum;
  const Trial none;
  const std::optional<PreemptionStatus> status = PreemptionScope(unit, none, state_.now()).obstacle();
  if (status && !has_lower_priority_to_take(unit)) return status;
  return lacks_queue_quota && victims_would_free_held_quota(unit) ? std::optional(PreemptionStatus::NoUse)
                                                                  : std::nullopt;
}

bool Preemptor::has_lower_priority_to_take(const Unit& unit) const {
  if (!unit.queue().properties.preempts_within_queue || unit.is_daemon()) return false;
  const Trial none;
  return PreemptionScope(unit, none, state_.now(), Right::Priority).candidates().any_outranked;
}

std::optional<Plan> Preemptor::search(const Unit& unit) {
  unit.memory().why_no_victims = PreemptionStatus::NotSearchedYet;
  if (!state_.disruption_budgets().known()) return std::nullopt;
  if (unit.pod().is_placeholder() && has_too_few_viable_members(unit, index_)) {
    unit.memory().why_no_victims = PreemptionStatus::MemberCannotStart;
    return std::nullopt;
  }
  auto outcome = timed(probe_, Probe::Part::Preemption, [&] { return find_victims(unit); });
  if (outcome) return Plan{std::move(*outcome)};
  unit.memory().why_no_victims = outcome.error();
  return std::nullopt;
}

// A queue that is within its guarantee of some short resource loses a pod only if nothing else would do. Never to take
// one would let a small guarantee of GPUs shield any amount of CPU. The unit's own queue comes last of all.
std::expected<Nominate, PreemptionStatus> Preemptor::find_victims(const Unit& unit) {
  const Trial none;
  const bool has_lower_priority = has_lower_priority_to_take(unit);
  bool could_spare_less = false;
  if (!has_lower_priority || !PreemptionScope(unit, none, state_.now()).obstacle()) {
    auto outcome = find_victims(unit, Right::Guarantee, Sparing::WithinAnyShortage, could_spare_less);
    if (!outcome && could_spare_less)
      outcome = find_victims(unit, Right::Guarantee, Sparing::WithinAllShortages, could_spare_less);
    if (outcome || !has_lower_priority) return outcome;
  }
  return find_victims(unit, Right::Priority, Sparing::WithinAnyShortage, could_spare_less);
}

// Members take the cheapest victims one by one, and may come to a whole gang only at the end. Its room may then make
// earlier victims needless, so a second search starts from there.
std::expected<Nominate, PreemptionStatus> Preemptor::find_victims(const Unit& unit, Right right, Sparing sparing,
                                                                  bool& could_spare_less) {
  const auto allocations = [this]() -> const auto& { return allocations_in_victim_order(); };
  VictimSearch first(unit, state_, index_, right, sparing);
  if (!unit.is_gang() && !unit.is_daemon())
    first.share_least_cost(least_costs_.for_pods_like(unit, right, sparing, state_.now()));
  auto outcome = first.run(allocations);
  could_spare_less = first.could_spare_less();
  Instant& of_age = unit.memory().next_victim_of_age;
  of_age = std::min(of_age, first.next_victim_of_age());
  if (!outcome || unit.pod_count() == 1) return outcome;
  const std::vector<const Application*> doomed = first.groups_with_room_to_spare();
  if (doomed.empty()) return outcome;
  VictimSearch second(unit, state_, index_, right, sparing);
  auto cheaper = second.run(allocations, doomed);
  return cheaper && second.cost() < first.cost() ? cheaper : outcome;
}

// The pods of a burst share one sorting.
const std::vector<Pod*>& Preemptor::allocations_in_victim_order() {
  const ClusterCounters& counters = state_.journal().counters();
  const std::pair as_of(state_.now(), counters.allocated + counters.released);
  if (std::exchange(sorted_as_of_, as_of) != as_of) list_in_victim_order(state_, index_, sorted_allocations_);
  return sorted_allocations_;
}

}  // namespace alicorn::engine
