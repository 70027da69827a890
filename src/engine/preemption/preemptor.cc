#include "engine/preemption/preemptor.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/ordering/lane.h"
#include "engine/preemption/victim_picker.h"

namespace alicorn::engine {
namespace {

constexpr Duration kStaleReservation = std::chrono::minutes(120);

// Fewer victims, or no first pod among them, is worth a look at some more nodes. Sparing a pod that asked for it, or a
// budget, is worth a look at all.
bool is_good_enough(const Harm& least, std::size_t nodes_compared) {
  if (least.resisting != 0 || least.beyond_budgets != 0 || least.opted_out) return false;
  return nodes_compared >= (least.originator ? 256U : 32U);
}

}  // namespace

std::optional<Outlook> Preemptor::obstacle(const Pod& pod, const Trial& trial) const {
  if (!state_.partition().preemption) return Outlook::SwitchedOff;
  if (!pod.spec->may_preempt) return Outlook::PodNeverPreempts;
  return Reach(pod, trial).obstacle();
}

Preemptor::Outcome Preemptor::for_guarantee(Pod& pod, Trial& trial) {
  if (!state_.protections().known()) return std::unexpected(Outlook::NotSearchedYet);
  const Reach reach(pod, trial);
  const bool has_prey = reach.has_prey();
  Node* node = least_harmful_node(pod, trial, reach, /*with_victims=*/false);
  if (node == nullptr && has_prey) node = least_harmful_node(pod, trial, reach, /*with_victims=*/true);
  Outcome outcome = node != nullptr ? plan_on(*node, pod, trial, reach) : std::unexpected(Outlook::NotEnough);
  if (outcome) return outcome;
  if (!reach.fits_guarantee()) return std::unexpected(Outlook::OverGuarantee);
  return std::unexpected(has_prey ? Outlook::NotEnough : Outlook::NobodyOverGuarantee);
}

Preemptor::Outcome Preemptor::for_guarantee_on(Node& node, Pod& pod, Trial& trial) {
  if (!state_.protections().known()) return std::unexpected(Outlook::NotSearchedYet);
  const Reach reach(pod, trial);
  if (reach.lacks_quota()) return std::unexpected(Outlook::NotEnough);
  return plan_on(node, pod, trial, reach);
}

Preemptor::Outcome Preemptor::for_required_node(Node& node, Pod& pod) {
  if (!state_.protections().known()) return std::unexpected(Outlook::NotSearchedYet);
  Trial trial;
  const std::optional<Reach> reach = pod.trusted_daemon ? std::nullopt : std::make_optional<Reach>(pod, trial);
  if (reach && (reach->lacks_quota() || !is_open_to(pod, node))) return std::unexpected(Outlook::NotEnough);
  visits_ += node.pods.size();
  VictimPicker picker(state_.protections(), finder_, trial, pod, node, reach ? &*reach : nullptr);
  // A tenant's pod has no more right than any other to room that is coming free anyway.
  if (!picker.clear_node() || (reach && !picker.harm().any_victim)) return std::unexpected(Outlook::NotEnough);
  return picker.keep();
}

// A reservation shields its node only if its own pod is owed the room. Otherwise a queue far over its guarantee could
// keep all others from theirs by reserving every node.
bool Preemptor::is_open_to(const Pod& pod, const Node& node) const {
  if (node.reservations == 0) return true;
  return std::ranges::none_of(node.claimants, [&](const Pod* holder) {
    if (holder == &pod || !holder->is_reserver()) return false;
    if (holder->trusted_daemon) return true;
    if (holder->spec->priority < pod.spec->priority && holder->spec->created + kStaleReservation < state_.now())
      return false;
    const Trial none;
    return Reach(*holder, none).fits_guarantee();
  });
}

// In node order, and no further than the first node that is good enough.
Node* Preemptor::least_harmful_node(Pod& pod, Trial& trial, const Reach& reach, bool with_victims) {
  const Harm unbeatable = with_victims ? Harm{.any_victim = true, .victims = 1} : Harm{};
  const constraints::NodeSet& admitted = finder_.admitted(pod.lane->pod_class->shape);
  Node* best = nullptr;
  Harm least;
  std::size_t compared = 0;
  finder_.order().first([&](Node& node) {
    ++visits_;
    if (!admitted.contains(node.id)) return false;
    if (!(with_victims ? pod.size->fits_in(node.capacity) : trial.fits_soon(*pod.size, node))) return false;
    if (!is_open_to(pod, node)) return false;
    visits_ += node.pods.size();
    VictimPicker picker(state_.protections(), finder_, trial, pod, node, &reach);
    if (!picker.clear_node()) return false;
    Harm harm = picker.harm();
    if (harm.any_victim && !with_victims) return false;
    harm.ends_reservation = node.reservations != 0 && !(pod.claim && pod.claim->node == &node);
    if (best == nullptr || harm < least) {
      best = &node;
      least = harm;
    }
    return least <= unbeatable || is_good_enough(least, ++compared);
  });
  return best;
}

Preemptor::Outcome Preemptor::plan_on(Node& node, Pod& pod, Trial& trial, const Reach& reach) {
  VictimPicker picker(state_.protections(), finder_, trial, pod, node, &reach);
  if (!picker.clear_node()) return std::unexpected(Outlook::NotEnough);
  if (!reach.lacks_quota()) return picker.keep();

  const std::vector<Pod*>& candidates = allocations_in_victim_order();
  if (picker.free_quota(candidates)) return picker.keep();
  visits_ += candidates.size();
  return std::unexpected(Outlook::NotEnough);
}

// The pods of a burst share one sorting.
const std::vector<Pod*>& Preemptor::allocations_in_victim_order() {
  const ClusterCounters& counters = state_.journal().counters();
  const std::pair as_of(state_.now(), counters.allocated + counters.released);
  if (std::exchange(sorted_as_of_, as_of) == as_of) return sorted_allocations_;
  sorted_allocations_.clear();
  finder_.order().first([&](const Node& node) {
    std::ranges::copy_if(node.pods, std::back_inserter(sorted_allocations_),
                         [](const Pod* pod) { return pod->application != nullptr; });
    return false;
  });
  visits_ += sorted_allocations_.size();
  sort_for_guarantee(sorted_allocations_, state_.protections());
  return sorted_allocations_;
}

}  // namespace alicorn::engine
