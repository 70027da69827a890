#include "engine/planning/preemption/preemptor.h"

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

// Victims would free that quota for the holder, and not for the unit.
bool lacks_held_quota(const Unit& unit) {
  const HoldRights rights(unit);
  const auto binds = [&](const Nomination& hold) { return rights.binds_preemptor(hold); };
  const auto is_short = [&](const QuotaUsage* quota) {
    Resources held;
    for (const Nomination* hold : quota->holds) {
      if (binds(*hold)) held += hold->hold.size;
    }
    return std::ranges::any_of(unit.size(), [&](const auto& e) {
      const std::optional<Total> max = quota->max.find(e.name);
      return max && held[e.name] != 0 && quota->taken(e.name) + held[e.name] + e.amount > *max;
    });
  };
  auto quotas = quotas_of(unit.application());
  quotas.pop_back();  // The nodes speak for the root.
  return std::ranges::any_of(quotas, is_short);
}

}  // namespace

Instant preempts_from(const Unit& unit) { return eligible_at(unit, preemption_delay_of(unit)); }

std::optional<Plan> Preemptor::plan(const Unit& unit, Wait& wait) {
  const std::optional<PreemptionStatus> in_the_way = obstacle(unit, wait.refusal);
  wait.preemption = in_the_way.value_or(PreemptionStatus::TooYoung);
  Pod* pod = in_the_way ? nullptr : first_eligible(unit, preemption_delay_of(unit), state_.now(), wait);
  if (pod == nullptr) return std::nullopt;

  std::optional<Plan> plan;
  const auto run = [&] { return (plan = search(Unit(*pod))).has_value(); };
  if (unit.is_trusted_daemon()) {  // Its search is of one node, and must not wait for its queue's other searches.
    run();
  } else {
    pacer_.run(unit.queue(), unit.memory().for_victims, state_.changes(), wait, run);
  }
  wait.preemption = unit.memory().why_no_victims;
  wait.retry_on(state_.nominations().has(NominationKind::Hold) ? Requeue::OrderChanged : Requeue::PodPlaced);
  return plan;
}

std::optional<PreemptionStatus> Preemptor::obstacle(const Unit& unit, const Refusal& refusal) const {
  const bool lacks_queue_quota = std::holds_alternative<QueueFull>(refusal) && !unit.is_daemon();
  if (lack_of(refusal) != Lack::Nodes && !lacks_queue_quota) return PreemptionStatus::NoUse;
  if (unit.is_trusted_daemon()) return std::nullopt;
  if (!state_.partition().preemption) return PreemptionStatus::SwitchedOff;
  if (!unit.may_preempt()) return PreemptionStatus::PodNeverPreempts;
  const Trial none;
  if (const std::optional<PreemptionStatus> status = PreemptionScope(unit, none).obstacle()) return status;
  return lacks_queue_quota && lacks_held_quota(unit) ? std::optional(PreemptionStatus::NoUse) : std::nullopt;
}

std::optional<Plan> Preemptor::search(const Unit& unit) {
  unit.memory().why_no_victims = PreemptionStatus::NotSearchedYet;
  if (!state_.disruption_budgets().known()) return std::nullopt;
  auto outcome = timed(probe_, Probe::Part::Preemption, [&] {
    return VictimSearch(unit, state_, index_).run([this]() -> const auto& { return allocations_in_victim_order(); });
  });
  if (outcome) return Plan{std::move(*outcome)};
  unit.memory().why_no_victims = outcome.error();
  return std::nullopt;
}

// The pods of a burst share one sorting.
const std::vector<Pod*>& Preemptor::allocations_in_victim_order() {
  const ClusterCounters& counters = state_.journal().counters();
  const std::pair as_of(state_.now(), counters.allocated + counters.released);
  if (std::exchange(sorted_as_of_, as_of) == as_of) return sorted_allocations_;
  sorted_allocations_.clear();
  index_.order().first([&](const Node& node) {
    std::ranges::copy_if(node.pods, std::back_inserter(sorted_allocations_),
                         [](const Pod* pod) { return pod->application != nullptr; });
    return false;
  });
  index_.work().visits += sorted_allocations_.size();
  sort_for_guarantee(sorted_allocations_, state_.disruption_budgets());
  return sorted_allocations_;
}

}  // namespace alicorn::engine
