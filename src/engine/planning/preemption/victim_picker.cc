#include "engine/planning/preemption/victim_picker.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {
namespace {

// To take its company would end its nomination, and with it any that counts on the room that it frees.
bool is_preemptor_with_affinity(const Pod* nominee) {
  return nominee->nomination->kind == NominationKind::Preemption && !nominee->spec->peer_rules->affinity.empty();
}

}  // namespace

VictimPicker::VictimPicker(DisruptionBudgets& disruption_budgets, NodeIndex& index, Trial& trial, Pod& pod, Node& node,
                           const PreemptionScope* scope)
    : disruption_budgets_(disruption_budgets),
      index_(index),
      trial_(trial),
      pod_(pod),
      shape_(pod.pod_set->pod_class->shape),
      node_(node),
      scope_(scope) {
  const auto checks = index.checks_for(shape_, trial.arrivals());
  minds_other_pods_ =
      !checks || !checks->is_filter_alone() || std::ranges::any_of(node.nominees, is_preemptor_with_affinity);
}

bool VictimPicker::may_take(const Pod& candidate) const {
  if (!can_be_victim(candidate) || trial_.lacks(candidate)) return false;
  return scope_ != nullptr ? scope_->covers(candidate) : candidate.spec->priority <= pod_.spec->priority;
}

bool VictimPicker::clear_node() {
  std::vector<Pod*> candidates;
  for (Pod* pod : node_.pods) {
    if (may_take(*pod)) candidates.push_back(pod);
  }
  (scope_ != nullptr ? sort_for_guarantee : sort_for_required_node)(candidates, disruption_budgets_);
  if (clear_node_from(candidates)) return true;
  if (scope_ == nullptr || picks_.empty()) return false;

  // Small victims may have used up what their queue can spare, where one large one would have done.
  put_all_back();
  const auto shortfall_met = [&](const Pod* victim) {
    double share = 0;
    for (const auto& [resource, amount] : *pod_.size) {
      const Total lacking = amount - trial_.free_soon(node_, resource);
      if (lacking > 0)
        share += static_cast<double>(std::min((*victim->size)[resource], lacking)) / static_cast<double>(lacking);
    }
    return share;
  };
  std::ranges::stable_sort(candidates, std::greater(), shortfall_met);
  return clear_node_from(candidates);
}

bool VictimPicker::clear_node_from(const std::vector<Pod*>& candidates) {
  if (!rules_allow() && !take_those_in_the_way(candidates)) return false;
  const auto has_room = [&] { return trial_.fits_soon(*pod_.size, node_); };
  BudgetTracker tracker(disruption_budgets_);
  for (const Pod* pick : picks_) tracker.add(*pick);
  tracker.offer(candidates, [&](Pod& victim) { return eases_node(victim) && take_if_harmless(victim); }, has_room);
  if (!has_room()) return false;
  put_back_unneeded();
  return true;
}

// Those that hold its port, repel it or unbalance its spread.
bool VictimPicker::take_those_in_the_way(const std::vector<Pod*>& candidates) {
  for (const Pod* candidate : candidates) trial_.remove(*candidate);
  const bool possible = rules_allow();
  std::vector<Pod*> needed;
  for (Pod* candidate : std::views::reverse(candidates)) {
    trial_.restore(*candidate);
    if (!possible || rules_allow()) continue;
    trial_.remove(*candidate);
    needed.push_back(candidate);
  }
  for (const Pod* victim : needed) trial_.restore(*victim);
  for (Pod* victim : std::views::reverse(needed)) {
    if (scope_ != nullptr && !scope_->can_spare(*victim)) return false;
    trial_.remove(*victim);
    picks_.push_back(victim);
  }
  return possible;
}

bool VictimPicker::free_quota(const std::vector<Pod*>& allocations_in_victim_order) {
  minds_quota_ = true;
  BudgetTracker tracker(disruption_budgets_);
  for (const Pod* pick : picks_) tracker.add(*pick);
  tracker.offer(
      allocations_in_victim_order,
      [&](Pod& victim) { return may_take(victim) && scope_->frees_lacking_quota(victim) && take_if_harmless(victim); },
      [&] { return !scope_->lacks_quota(); });
  if (scope_->lacks_quota()) return false;
  put_back_unneeded();
  return true;
}

// Not if its queue would fall below its guarantee, nor if the pod needs it for company.
bool VictimPicker::take_if_harmless(Pod& victim) {
  if (trial_.lacks(victim) || (scope_ != nullptr && !scope_->can_spare(victim))) return false;
  trial_.remove(victim);
  if (victim.node == &node_ && !rules_allow()) {
    trial_.restore(victim);
    return false;
  }
  picks_.push_back(&victim);
  return true;
}

bool VictimPicker::eases_node(const Pod& victim) const {
  return std::ranges::any_of(*pod_.size, [&](const auto& wanted) {
    return (*victim.size)[wanted.name] > 0 && wanted.amount > trial_.free_soon(node_, wanted.name);
  });
}

bool VictimPicker::rules_allow() {
  if (!minds_other_pods_) return true;
  const constraints::Trial moves = trial_.moves_soon(node_);
  const auto keeps_affinity = [&](const Pod* other) {
    return !is_preemptor_with_affinity(other) ||
           index_.meets_pod_affinity(other->pod_set->pod_class->shape, node_, moves);
  };
  if (!std::ranges::all_of(node_.nominees, keeps_affinity)) return false;
  return index_.allows(shape_, node_, moves) && index_.meets_pod_affinity(shape_, node_, moves);
}

// A later, larger pick can make earlier ones needless. The dearest are offered their place back first.
void VictimPicker::put_back_unneeded() {
  for (std::size_t i = picks_.size(); i-- > 0;) {
    trial_.restore(*picks_[i]);
    if (trial_.fits_soon(*pod_.size, node_) && !(minds_quota_ && scope_->lacks_quota()) && rules_allow()) {
      picks_.erase(picks_.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      trial_.remove(*picks_[i]);
    }
  }
}

void VictimPicker::put_all_back() {
  for (const Pod* pick : std::exchange(picks_, {})) trial_.restore(*pick);
}

VictimCost VictimPicker::cost() const {
  BudgetTracker tracker(disruption_budgets_);
  for (const Pod* pick : picks_) tracker.add(*pick);
  return tracker.cost();
}

Nominate VictimPicker::keep() {
  return {.pod = &pod_, .node = &node_, .kind = NominationKind::Preemption, .victims = std::exchange(picks_, {})};
}

}  // namespace alicorn::engine
