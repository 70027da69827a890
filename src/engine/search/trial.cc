#include "engine/search/trial.h"

#include <algorithm>

#include "engine/state/pod_times.h"

namespace alicorn::engine {

namespace {

// The room of a victim is its preemptor's, and a gang's pods wait for the rest of their gang.
bool is_counted_on(const Pod& pod, const Node& node) {
  const auto is_own_gangs = [&](const HoldOnNode& hold) {
    return hold.nomination->application == pod.application && pod.application->has_gang();
  };
  return pod.application != nullptr && pod.awaited_by == nullptr && !pod.overdue && !pod.delete_failed &&
         !pod.never_ends() && std::ranges::none_of(node.holds, is_own_gangs);
}

}  // namespace

void Trial::add(const Placement& placement) {
  moves_.add(arrival_of(*placement.pod, *placement.node));
  changes_[placement.node] += *placement.pod->size;
}

void Trial::take_back(const Placement& placement) {
  moves_.add(departure_of(*placement.pod, *placement.node));
  changes_[placement.node] -= *placement.pod->size;
}

void Trial::remove(const Pod& victim) {
  removed_.insert(&victim);
  moves_.add(departure_of(victim, *victim.node));
  changes_[victim.node] -= *victim.size;
  remove_load(*victim.application->queue, *victim.size);
  if (victim.application->pod_group) removed_by_group_[victim.application].add(victim, 1);
}

void Trial::restore(const Pod& victim) {
  removed_.erase(&victim);
  moves_.add(arrival_of(victim, *victim.node));
  changes_[victim.node] += *victim.size;
  remove_load(*victim.application->queue, *victim.size, -1);
  if (victim.application->pod_group) removed_by_group_[victim.application].add(victim, -1);
}

void Trial::remove_load(const Queue& leaf, const Resources& size, int sign) {
  for (const QuotaUsage& queue : PathToRoot(leaf)) changes_[&queue].add_multiple(size, -sign);
}

void Trial::Removed::add(const Pod& member, int sign) {
  members += sign;
  size.add_multiple(*member.size, sign);
  by_role[member.spec->membership->pod_group->role] += sign;
}

const Trial::Removed& Trial::removed_from(const Application& group) const {
  static const Removed none;
  const auto found = removed_by_group_.find(&group);
  return found == removed_by_group_.end() ? none : found->second;
}

bool Trial::will_end(const Pod& pod) const {
  const bool is_own = own_gang_ != nullptr && pod.application == own_gang_;
  return pod.is_leaving() || (!pod.never_ends() && !is_own);
}

Total Trial::room(const Node& node, const ResourceName& resource, Room room) const {
  if (room == Room::Any || node.holds.empty()) return unheld_room(node, resource, room);
  const bool counts_on_limits = room == Room::Free && !ignores_planned_starts_;
  return unheld_room(node, resource, room) -
         (counts_on_limits ? held_of_free_room(node, resource) : held(node, resource));
}

bool Trial::fits(const Resources& size, const Node& node, Room room) const {
  if (node.holds.empty() || room == Room::Any) return fits_but_for_holds(size, node, room);
  // Any part of a GPU may be the one that the holder needs.
  const bool shares_devices = node.shares_devices_with(size);
  const auto closes_node = [&](const HoldOnNode& hold) {
    return (hold.pods_needing_whole_node != 0 || (shares_devices && node.shares_devices_with(hold.size))) &&
           binds(hold);
  };
  return std::ranges::all_of(size, [&](const auto& e) { return e.amount <= this->room(node, e.name, room); }) &&
         std::ranges::none_of(node.holds, closes_node);
}

bool Trial::fits_but_for_holds(const Resources& size, const Node& node, Room room) const {
  const bool is_free_room = room == Room::Free || (room == Room::Soon && node.leaving.empty());
  if (is_free_room && changes_.empty()) return size.fits_in(node.free);
  return std::ranges::all_of(size, [&](const auto& e) { return e.amount <= unheld_room(node, e.name, room); });
}

std::int64_t Trial::slots(const Resources& size, std::int64_t most, const Node& node, Room room) const {
  for (const auto& [resource, amount] : size) {
    const Total there = this->room(node, resource, room);
    if (there < amount) return 0;
    if (there < amount * most) most = saturated(there / amount);
  }
  return most;
}

Resources Trial::free_on(const Node& node) const {
  Resources free = node.free;
  if (const auto change = changes_.find(&node); change != changes_.end()) free -= change->second;
  return free;
}

const Trial::Held& Trial::held_on(const Node& node) const {
  if (last_held_.node == &node) return last_held_;
  last_held_ = {.node = &node};
  for (const HoldOnNode& hold : node.holds) {
    if (binds(hold))
      (hold.nomination->kind == NominationKind::Foreign ? last_held_.foreign : last_held_.ours) += hold.size;
  }
  return last_held_;
}

Total Trial::held(const Node& node, const ResourceName& resource) const {
  const Total foreign = held_on(node).foreign[resource];
  const Total ours = held_on(node).ours[resource];
  if (!holds_only_gathered_room_ || ours == 0) return foreign + ours;
  return foreign + std::clamp<Total>(node.free[resource] + node.leaving[resource] - foreign, 0, ours);
}

// A hold with a planned start needs no free room in place of what limits will free by then.
Total Trial::held_of_free_room(const Node& node, const ResourceName& resource) const {
  Total unplanned = 0;
  Total planned = 0;
  const StartPlan* first = nullptr;
  for (const HoldOnNode& hold : node.holds) {
    if (!binds(hold)) continue;
    const StartPlan& plan = hold.nomination->hold.plan;
    (plan.start ? planned : unplanned) += hold.size[resource];
    if (plan.start && (first == nullptr || plan.start->at < first->start->at)) first = &plan;
  }
  if (planned == 0) return unplanned;
  for (const Pod* pod : node.pods) {
    if (limit_end_of(*pod) <= first->start->at && is_counted_on(*pod, node)) planned -= (*pod->size)[resource];
  }
  return unplanned + std::max<Total>(planned, 0);
}

bool Trial::is_held(const Node& node) const {
  return std::ranges::any_of(node.holds, [&](const HoldOnNode& hold) { return binds(hold); });
}

Total Trial::load_soon(const QuotaUsage& quota, const ResourceName& resource) const {
  return quota.taken(resource) + change_in(&quota, resource) - quota.leaving[resource];
}

bool Trial::once_gone(const Node& node, Room room, absl::FunctionRef<bool()> test) {
  if (drained_.contains(node.id)) return test();
  move_those_that_go(node, room, departure_of);
  const bool passed = test();
  move_those_that_go(node, room, arrival_of);
  return passed;
}

void Trial::drain(const Node& node) {
  move_those_that_go(node, Room::Drained, departure_of);
  drained_.add(node.id);
}

void Trial::move_those_that_go(const Node& node, Room room, constraints::Move (*move_of)(const Pod&, const Node&)) {
  if (room == Room::Free) return;
  for (const Pod* pod : node.pods) {
    if (pod->deletion == DeletionReason::Replaced) continue;  // The rules never see such a placeholder.
    if (room == Room::Drained ? will_end(*pod) : pod->frees_room()) moves_.add(move_of(*pod, node));
  }
}

bool Trial::binds(const HoldOnNode& hold) const {
  if (!binds_) return true;
  if (last_binds_.first != hold.nomination) last_binds_ = {hold.nomination, binds_(*hold.nomination)};
  return last_binds_.second;
}

Total Trial::unheld_room(const Node& node, const ResourceName& resource, Room room) const {
  const Total change = change_in(&node, resource);
  switch (room) {
    case Room::Free: return node.free[resource] - change;
    case Room::Soon: return node.free[resource] + node.leaving[resource] - change;
    case Room::Any: return node.capacity[resource];
    case Room::Drained: break;
  }
  Total drained = node.capacity[resource] - node.never_ending[resource] - change;
  if (own_gang_ == nullptr || own_gang_->used.empty()) return drained;
  for (const Pod* pod : node.pods) drained -= pod->never_ends() || will_end(*pod) ? 0 : (*pod->size)[resource];
  return drained;
}

Total Trial::change_in(const void* node_or_quota, const ResourceName& resource) const {
  if (changes_.empty()) return 0;
  const auto change = changes_.find(node_or_quota);
  return change == changes_.end() ? 0 : change->second[resource];
}

}  // namespace alicorn::engine
