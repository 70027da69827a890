#include "engine/planning/preemption/victim_picker.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {
namespace {

// To take the pods that its affinity needs would end its nomination, and any that counts on the room that it frees.
bool is_preemptor_with_affinity(const Pod* nominee) {
  return nominee->is_nominated_for(NominationKind::Preemption) && !nominee->spec->peer_rules->affinity.empty();
}

}  // namespace

VictimPicker::VictimPicker(PickContext& context, const Pod& pod, const Node& node)
    : context_(context),
      trial_(context.trial),
      pod_(pod),
      node_(node),
      search_(context.index, pod.pod_set->shape(), context.trial, Room::Soon),
      minds_other_pods_(!search_.checks() || !search_.checks()->is_filter_alone() ||
                        std::ranges::any_of(node.nominees, is_preemptor_with_affinity)) {}

Shortages VictimPicker::shortages_in(Room room) const {
  Shortages shortages;
  for (const auto& [resource, amount] : *pod_.size) {
    if (amount > trial_.room(node_, resource, room)) shortages.push_back(resource);
  }
  return shortages;
}

bool VictimPicker::may_take(const Pod& candidate) const {
  if (!can_be_victim(candidate) || trial_.lacks(candidate)) return false;
  const PreemptionScope* scope = context_.scope;
  return scope != nullptr ? scope->covers(candidate) && scope->can_spare(candidate)
                          : candidate.spec->priority <= pod_.spec->priority;
}

bool VictimPicker::clear_node() {
  shortages_ = shortages_in(Room::Soon);
  if (shortages_.empty()) shortages_ = shortages_in(Room::Free);  // The pod counts on others that are leaving anyway.
  const bool needs_no_victims = has_room() && rules_allow();
  if (needs_no_victims && shortages_.empty()) return true;
  PreemptionScope* scope = context_.scope;
  if (scope != nullptr) scope->judge_by(shortages_);
  is_over_guarantee_ = scope != nullptr && !scope->is_entitled();
  if (is_over_guarantee_ || needs_no_victims) return !is_over_guarantee_;

  context_.index.work().visits += node_.pods.size();
  std::vector<Pod*> candidates;
  for (Pod* pod : node_.pods) {
    if (may_take(*pod)) candidates.push_back(pod);
  }
  if (candidates.empty()) return false;
  if (scope != nullptr) {
    sort_for_guarantee(candidates, context_.disruption_budgets, context_.budgets.broken_gangs());
  } else {
    sort_for_required_node(candidates, context_.disruption_budgets);
  }
  if (clear_node_from(candidates)) return true;
  if (scope == nullptr || picks_.empty()) return false;

  // Small victims may have used up what their queue can spare, where one large one would have done.
  put_all_back();
  const auto shortfall_met = [&](const Pod* victim) {
    double share = 0;
    for (const auto& [resource, amount] : *pod_.size) {
      const Total lacking = amount - trial_.room(node_, resource, Room::Soon);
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
  tracker_with_picks().offer(
      candidates, [&](Pod& victim) { return eases_node(victim) && take_if_harmless(victim); },
      [&] { return has_room(); });
  if (!has_room()) return false;
  put_back_unneeded();
  return true;
}

// Takes the pods that have the pod's port, repel it or unbalance its spread.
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
    if (context_.scope != nullptr && !context_.scope->can_spare(*victim)) return false;
    trial_.remove(*victim);
    picks_.push_back(victim);
  }
  return possible;
}

// A victim is not taken if its queue would fall below its guarantee, nor if the pod's affinity needs it.
bool VictimPicker::take_if_harmless(Pod& victim) {
  if (trial_.lacks(victim) || (context_.scope != nullptr && !context_.scope->can_spare(victim))) return false;
  trial_.remove(victim);
  if (!rules_allow()) {
    trial_.restore(victim);
    return false;
  }
  picks_.push_back(&victim);
  return true;
}

bool VictimPicker::eases_node(const Pod& victim) const {
  return std::ranges::any_of(*pod_.size, [&](const auto& wanted) {
    return (*victim.size)[wanted.name] > 0 && wanted.amount > trial_.room(node_, wanted.name, Room::Soon);
  });
}

bool VictimPicker::rules_allow() {
  if (!minds_other_pods_) return true;
  const auto keeps_affinity = [&](const Pod* other) {
    return !is_preemptor_with_affinity(other) || trial_.once_gone(node_, Room::Soon, [&] {
      return context_.index.meets_pod_affinity(other->pod_set->shape(), node_, trial_.moves());
    });
  };
  return std::ranges::all_of(node_.nominees, keeps_affinity) && search_.rules_allow(node_);
}

// A later, larger pick can make earlier ones needless. The costliest victims are offered their place back first.
void VictimPicker::put_back_unneeded() {
  for (std::size_t i = picks_.size(); i-- > 0;) {
    trial_.restore(*picks_[i]);
    if (has_room() && rules_allow()) {
      picks_.erase(picks_.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      trial_.remove(*picks_[i]);
    }
  }
}

void VictimPicker::put_all_back() {
  for (const Pod* pick : std::exchange(picks_, {})) trial_.restore(*pick);
}

BudgetTracker VictimPicker::tracker_with_picks() const {
  BudgetTracker tracker = context_.budgets.continued();
  for (const Pod* pick : picks_) tracker.add(*pick);
  return tracker;
}

}  // namespace alicorn::engine
