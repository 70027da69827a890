#include "engine/planning/preemption/victim_picker.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {
namespace {

// To sort a candidate, and to try it.
constexpr std::uint64_t kVisitsPerCandidate = 4;

// To take the pods that its affinity needs would end its nomination, and any that counts on the room that it frees.
bool is_preemptor_with_affinity(const Pod* nominee) {
  return nominee->is_nominated_for(NominationKind::Preemption) && !nominee->spec->peer_rules->affinity.empty();
}

}  // namespace

bool is_within_reach(const Pod& victim, const PreemptionScope* scope, std::int32_t priority) {
  return can_be_victim(victim) && (scope != nullptr ? scope->covers(victim) : victim.spec->priority <= priority);
}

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
  const PreemptionScope* scope = context_.scope;
  return is_within_reach(candidate, scope, pod_.spec->priority) && !trial_.lacks(candidate) &&
         (scope == nullptr || scope->can_spare(candidate));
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
  context_.index.work().visits += kVisitsPerCandidate * candidates.size();
  if (scope != nullptr) {
    sort_for_guarantee(candidates, context_.disruption_budgets,
                       std::bind_front(&BudgetTracker::has_broken, &context_.budgets));
  } else {
    sort_for_required_node(candidates, context_.disruption_budgets);
  }
  context_.groups.put_whole_groups_last(candidates);
  if (clear_node_from(candidates)) return spare_groups_if_possible(candidates);
  if (scope == nullptr || picks_.empty()) return false;

  // Small victims may have used up what their queue can spare, where one large one would have done.
  put_all_back();
  return clear_node_from(most_useful_first(std::move(candidates)));
}

// Small members may likewise have used up their group's surplus.
bool VictimPicker::spare_groups_if_possible(const std::vector<Pod*>& candidates) {
  const auto has_surplus = [](const WholePick& pick) {
    const PodGroup& group = *pick.group->pod_group;
    return group.placed + group.finished() > group.minimum;
  };
  if (std::ranges::none_of(whole_picks_, has_surplus)) return true;
  const VictimCost with_whole_groups = cost();
  put_all_back();
  std::vector<Pod*> reordered = most_useful_first(candidates);
  context_.groups.put_whole_groups_last(reordered);
  if (clear_node_from(reordered) && cost() < with_whole_groups) return true;
  put_all_back();
  return clear_node_from(candidates);
}

std::vector<Pod*> VictimPicker::most_useful_first(std::vector<Pod*> candidates) const {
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
  return candidates;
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
    if (!trial_.lacks(*victim) && !take(*victim)) return false;
  }
  return possible;
}

// A victim is not taken if the pod's affinity needs it.
bool VictimPicker::take_if_harmless(Pod& victim) {
  const std::size_t picks = picks_.size();
  const std::size_t whole_groups = whole_picks_.size();
  if (trial_.lacks(victim) || !take(victim)) return false;
  if (rules_allow()) return true;
  put_back_from(picks, whole_groups);
  return false;
}

// A victim is not taken if its queue would fall below its guarantee. The rest of its gang may take the queue there, or
// one large gang would shield any amount beyond a small guarantee.
bool VictimPicker::take(Pod& victim) {
  if (context_.scope != nullptr && !context_.scope->can_spare(victim)) return false;
  if (context_.groups.goes_singly(victim)) {
    trial_.remove(*picks_.emplace_back(&victim));
    return true;
  }
  const Application& group = *victim.application;
  if (context_.groups.whole(group) == nullptr) return false;
  for (Pod* pod : node_.pods) {
    if (pod->application == &group && !pod->is_leaving() && !trial_.lacks(*pod))
      trial_.remove(*picks_.emplace_back(pod));
  }
  WholePick& pick = whole_picks_.emplace_back(WholePick{.group = &group, .elsewhere = group.pod_group->placed_size});
  pick.elsewhere -= trial_.removed_from(group).size;
  trial_.remove_load(*group.queue, pick.elsewhere);
  return true;
}

bool VictimPicker::goes_whole(const Pod& pick) const {
  return std::ranges::count(whole_picks_, pick.application, &WholePick::group) != 0;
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
  const bool allowed = std::ranges::all_of(node_.nominees, keeps_affinity) && search_.rules_allow(node_);
  context_.met_rules |= !allowed;
  return allowed;
}

// A later, larger pick can make earlier ones needless. The costliest victims are offered their place back first.
void VictimPicker::put_back_unneeded() {
  for (std::size_t i = whole_picks_.size(); i-- > 0;) put_back_group_if_unneeded(i);
  for (std::size_t i = picks_.size(); i-- > 0;) {
    if (goes_whole(*picks_[i])) continue;
    trial_.restore(*picks_[i]);
    if (has_room() && rules_allow()) {
      picks_.erase(picks_.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      trial_.remove(*picks_[i]);
    }
  }
}

void VictimPicker::put_back_group_if_unneeded(std::size_t index) {
  const WholePick& pick = whole_picks_[index];
  const auto is_member = [&](const Pod* pod) { return pod->application == pick.group; };
  for (const Pod* member : picks_ | std::views::filter(is_member)) trial_.restore(*member);
  if (!has_room() || !rules_allow()) {
    for (const Pod* member : picks_ | std::views::filter(is_member)) trial_.remove(*member);
    return;
  }
  trial_.remove_load(*pick.group->queue, pick.elsewhere, -1);
  std::erase_if(picks_, is_member);
  whole_picks_.erase(whole_picks_.begin() + static_cast<std::ptrdiff_t>(index));
}

void VictimPicker::put_back_from(std::size_t picks, std::size_t whole_groups) {
  for (; picks_.size() > picks; picks_.pop_back()) trial_.restore(*picks_.back());
  for (; whole_picks_.size() > whole_groups; whole_picks_.pop_back()) {
    trial_.remove_load(*whole_picks_.back().group->queue, whole_picks_.back().elsewhere, -1);
  }
}

VictimCost VictimPicker::cost() const {
  BudgetTracker tracker = context_.budgets.continued();
  for (const Pod* pick : picks_) {
    if (!goes_whole(*pick)) tracker.add(*pick);
  }
  VictimCost cost = tracker.cost();
  for (const WholePick& pick : whole_picks_) cost += context_.groups.whole(*pick.group)->cost;
  return cost;
}

VictimPicker::Picks VictimPicker::keep() {
  Picks kept{.victims = std::exchange(picks_, {})};
  for (const auto& [group, elsewhere] : std::exchange(whole_picks_, {})) {
    trial_.remove_load(*group->queue, elsewhere, -1);
    kept.whole_groups.push_back(group);
    for (Pod* member : context_.groups.whole(*group)->members) {
      if (!trial_.lacks(*member)) trial_.remove(*kept.victims.emplace_back(member));
    }
  }
  return kept;
}

BudgetTracker VictimPicker::tracker_with_picks() const {
  BudgetTracker tracker = context_.budgets.continued();
  for (const Pod* pick : picks_) tracker.add(*pick);
  return tracker;
}

}  // namespace alicorn::engine
