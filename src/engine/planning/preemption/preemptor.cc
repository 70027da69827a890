#include "engine/planning/preemption/preemptor.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/planning/preemption/victim_picker.h"
#include "engine/queueing/pod_set.h"

namespace alicorn::engine {
namespace {

constexpr Duration kStaleReservation = std::chrono::minutes(120);

// Fewer victims, or no first pod among them, is worth a look at some more nodes. Sparing a pod that asked for it, or a
// budget, is worth a look at all.
bool is_good_enough(const VictimCost& least, std::size_t nodes_compared) {
  if (least.failed_deletes != 0 || least.beyond_budgets != 0 || least.opted_out) return false;
  return nodes_compared >= (least.originator ? 256U : 32U);
}

}  // namespace

std::optional<PreemptionStatus> Preemptor::obstacle(const Pod& pod, const Trial& trial) const {
  if (!state_.partition().preemption) return PreemptionStatus::SwitchedOff;
  if (!pod.spec->may_preempt) return PreemptionStatus::PodNeverPreempts;
  return PreemptionScope(pod, trial).obstacle();
}

Preemptor::Outcome Preemptor::for_guarantee(Pod& pod, Trial& trial) {
  if (!state_.disruption_budgets().known()) return std::unexpected(PreemptionStatus::NotSearchedYet);
  const PreemptionScope scope(pod, trial);
  const bool has_candidates = scope.has_candidates();
  Node* node = cheapest_node(pod, trial, scope, /*with_victims=*/false);
  if (node == nullptr && has_candidates) node = cheapest_node(pod, trial, scope, /*with_victims=*/true);
  Outcome outcome = node != nullptr ? plan_on(*node, pod, trial, scope) : std::unexpected(PreemptionStatus::NotEnough);
  if (outcome) return outcome;
  if (!scope.fits_guarantee()) return std::unexpected(PreemptionStatus::OverGuarantee);
  return std::unexpected(has_candidates ? PreemptionStatus::NotEnough : PreemptionStatus::NobodyOverGuarantee);
}

Preemptor::Outcome Preemptor::for_guarantee_on(Node& node, Pod& pod, Trial& trial) {
  if (!state_.disruption_budgets().known()) return std::unexpected(PreemptionStatus::NotSearchedYet);
  const PreemptionScope scope(pod, trial);
  if (scope.lacks_quota()) return std::unexpected(PreemptionStatus::NotEnough);
  return plan_on(node, pod, trial, scope);
}

Preemptor::Outcome Preemptor::for_required_node(Node& node, Pod& pod) {
  if (!state_.disruption_budgets().known()) return std::unexpected(PreemptionStatus::NotSearchedYet);
  Trial trial;
  const std::optional<PreemptionScope> scope =
      pod.trusted_daemon ? std::nullopt : std::make_optional<PreemptionScope>(pod, trial);
  if (scope && (scope->lacks_quota() || !is_open_to(pod, node))) return std::unexpected(PreemptionStatus::NotEnough);
  visits_ += node.pods.size();
  VictimPicker picker(state_.disruption_budgets(), index_, trial, pod, node, scope ? &*scope : nullptr);
  // A tenant's pod has no more right than any other to room that is coming free anyway.
  if (!picker.clear_node() || (scope && !picker.cost().any_victim)) return std::unexpected(PreemptionStatus::NotEnough);
  return picker.keep();
}

// A reservation shields its node only if its own pod is owed the room. Otherwise a queue far over its guarantee could
// keep all others from theirs by reserving every node.
bool Preemptor::is_open_to(const Pod& pod, const Node& node) const {
  if (node.reservations == 0) return true;
  return std::ranges::none_of(node.nominees, [&](const Pod* holder) {
    if (holder == &pod || !holder->is_reserver()) return false;
    if (holder->trusted_daemon) return true;
    if (holder->spec->priority < pod.spec->priority && holder->spec->created + kStaleReservation < state_.now())
      return false;
    const Trial none;
    return PreemptionScope(*holder, none).fits_guarantee();
  });
}

// In node order, and no further than the first node that is good enough.
Node* Preemptor::cheapest_node(Pod& pod, Trial& trial, const PreemptionScope& scope, bool with_victims) {
  const VictimCost unbeatable = with_victims ? VictimCost{.any_victim = true, .victims = 1} : VictimCost{};
  const constraints::NodeSet& admitted = index_.admitted(pod.pod_set->pod_class->shape);
  Node* best = nullptr;
  VictimCost least;
  std::size_t compared = 0;
  index_.order().first([&](Node& node) {
    ++visits_;
    if (!admitted.contains(node.id)) return false;
    if (!(with_victims ? pod.size->fits_in(node.capacity) : trial.fits_soon(*pod.size, node))) return false;
    if (!is_open_to(pod, node)) return false;
    visits_ += node.pods.size();
    VictimPicker picker(state_.disruption_budgets(), index_, trial, pod, node, &scope);
    if (!picker.clear_node()) return false;
    VictimCost cost = picker.cost();
    if (cost.any_victim && !with_victims) return false;
    cost.ends_reservation = node.reservations != 0 && !(pod.nomination && pod.nomination->node == &node);
    if (best == nullptr || cost < least) {
      best = &node;
      least = cost;
    }
    return least <= unbeatable || is_good_enough(least, ++compared);
  });
  return best;
}

Preemptor::Outcome Preemptor::plan_on(Node& node, Pod& pod, Trial& trial, const PreemptionScope& scope) {
  VictimPicker picker(state_.disruption_budgets(), index_, trial, pod, node, &scope);
  if (!picker.clear_node()) return std::unexpected(PreemptionStatus::NotEnough);
  if (!scope.lacks_quota()) return picker.keep();

  const std::vector<Pod*>& candidates = allocations_in_victim_order();
  if (picker.free_quota(candidates)) return picker.keep();
  visits_ += candidates.size();
  return std::unexpected(PreemptionStatus::NotEnough);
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
  visits_ += sorted_allocations_.size();
  sort_for_guarantee(sorted_allocations_, state_.disruption_budgets());
  return sorted_allocations_;
}

}  // namespace alicorn::engine
