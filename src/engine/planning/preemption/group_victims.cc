#include "engine/planning/preemption/group_victims.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <chrono>

namespace alicorn::engine {
namespace {

// Even a member that has just started has to be created, and to start, again.
constexpr Duration kLeastWork = std::chrono::minutes(1);

bool is_surplus(const Pod& member, const Trial::Removed& removed) {
  const PodGroup& group = *member.application->pod_group;
  const PodGroupLink& link = *member.spec->membership->pod_group;
  const std::int64_t left = group.placed - removed.members - 1;
  if (left == 0) return true;
  if (link.leads || left + group.finished() < group.minimum) return false;
  const std::int64_t* wanted = group.spec ? find_value(group.spec->minimum_by_role, link.role) : nullptr;
  const std::int64_t* gone = find_value(removed.by_role, link.role);
  return wanted == nullptr || group.placed_by_role.at(link.role) - (gone != nullptr ? *gone : 0) > *wanted;
}

double work_of(const Pod& member, const State& state) {
  double share = 0;
  for (const auto& [resource, amount] : *member.size) {
    const Total capacity = std::max<Total>(state.queues().root().max[resource], 1);
    share = std::max(share, static_cast<double>(amount) / static_cast<double>(capacity));
  }
  return share * std::chrono::duration<double>(std::max(state.now() - member.placed_at, kLeastWork)).count();
}

}  // namespace

bool GroupVictims::goes_singly(const Pod& victim) const {
  return !victim.application->pod_group || is_surplus(victim, trial_.removed_from(*victim.application));
}

const GroupVictims::Whole* GroupVictims::whole(const Application& group) {
  const auto [known, is_new] = studied_.try_emplace(&group);
  if (is_new) known->second = study(group);
  return known->second ? &*known->second : nullptr;
}

std::optional<GroupVictims::Whole> GroupVictims::study(const Application& group) const {
  Whole whole;
  BudgetTracker tracker(state_.disruption_budgets());
  double work = 0;
  for (Pod* member : group.pods) {
    if (member->node == nullptr || member->is_leaving()) continue;
    if (!may_take_(*member)) return std::nullopt;
    whole.members.push_back(member);
    tracker.add(*member);
    work += work_of(*member, state_);
  }
  std::ranges::sort(whole.members, OldestFirst());
  whole.cost = tracker.cost();
  whole.cost.highest_group_priority = whole.cost.highest_priority;
  whole.cost.lost_work = work;
  whole.cost.gang_members = whole.members.size();
  return whole;
}

void GroupVictims::put_whole_groups_last(std::vector<Pod*>& candidates) {
  const auto is_member = [](const Pod* pod) { return pod->application->pod_group && can_be_victim(*pod); };
  if (std::ranges::none_of(candidates, is_member)) return;
  absl::flat_hash_map<const Application*, Trial::Removed> taken_singly;
  absl::flat_hash_map<const Pod*, const Whole*> wholes;
  for (const Pod* pod : candidates) {
    if (!is_member(pod) || trial_.lacks(*pod)) continue;
    Trial::Removed& removed =
        taken_singly.try_emplace(pod->application, trial_.removed_from(*pod->application)).first->second;
    if (is_surplus(*pod, removed)) {
      removed.add(*pod, 1);
    } else if (const Whole* group = whole(*pod->application)) {
      wholes[pod] = group;
    }
  }
  std::ranges::stable_sort(candidates, {}, [&](const Pod* pod) {
    const auto group = wholes.find(pod);
    if (group != wholes.end()) return group->second->cost;
    return VictimCost{.opted_out = state_.disruption_budgets().has_opted_out(*pod->spec)};
  });
}

}  // namespace alicorn::engine
