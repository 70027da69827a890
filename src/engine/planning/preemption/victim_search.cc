#include "engine/planning/preemption/victim_search.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>
#include <utility>

#include "base/check.h"
#include "engine/planning/device_choices.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {

VictimSearch::VictimSearch(const Unit& unit, const State& state, NodeIndex& index, Right right, Sparing sparing,
                           Supposing supposing)
    : unit_(unit),
      state_(state),
      index_(index),
      trial_(std::bind_front(right == Right::Guarantee ? &HoldRights::binds_preemptor : &HoldRights::binds_start,
                             HoldRights(unit))),
      groups_(state, trial_, [this](const Pod& pod) { return is_within_reach(pod, context_.scope, unit_.priority()); }),
      context_{.disruption_budgets = state.disruption_budgets(),
               .index = index,
               .trial = trial_,
               .scope = unit.is_trusted_daemon()
                            ? nullptr
                            : &scope_.emplace(unit, trial_, state.now(), right, sparing, supposing),
               .budgets = BudgetTracker(state.disruption_budgets()),
               .groups = groups_},
      candidates_(scope_ ? scope_->candidates() : PreemptionScope::Candidates()) {
  index.work().visits += candidates_.queues_visited;
  if (right == Right::Guarantee) trial_.hold_only_gathered_room();  // A priority gives no right to what is held.
}

std::expected<Nominate, PreemptionStatus> VictimSearch::run(Allocations allocations,
                                                            std::span<const Application* const> doomed) {
  for (const Application* group : doomed) remove_whole(*group);
  if (!(unit_.is_gang() ? place_gang() : place_pod())) return std::unexpected(why_it_failed());
  const std::size_t victims_on_nodes = victims_.size();
  if (scope_ && !free_quota(allocations)) return std::unexpected(why_it_failed());
  if (scope_ && scope_->needs_victims() && victims_.empty()) return std::unexpected(PreemptionStatus::NotEnough);

  // Each pick was judged by itself. Later ones may have made it needless, or taken pods that its rules counted on.
  if (unit_.is_gang() || victims_.size() != victims_on_nodes || !whole_groups_.empty()) {
    if (!rules_allow_all()) return std::unexpected(PreemptionStatus::NotEnough);
    put_back_unneeded();
  }
  Nominate nominate{.kind = NominationKind::Preemption, .placements = placements_, .victims = victims_};
  if (!devices_would_fit(unit_, nominate, std::bind_front(&Trial::load_soon, &trial_), state_, index_))
    return std::unexpected(PreemptionStatus::NotEnough);
  return nominate;
}

VictimCost VictimSearch::cost() {
  const absl::flat_hash_set<const Application*> whole(whole_groups_.begin(), whole_groups_.end());
  BudgetTracker tracker(context_.disruption_budgets);
  for (const Pod* victim : victims_) {
    if (!whole.contains(victim->application)) tracker.add(*victim);
  }
  VictimCost cost = tracker.cost();
  for (const Application* group : whole_groups_) cost += groups_.whole(*group)->cost;
  return cost;
}

std::vector<const Application*> VictimSearch::groups_with_room_to_spare() const {
  const auto has_room_to_spare = [&](const Application* group) {
    return std::ranges::any_of(group->pods, [&](const Pod* member) {
      return member->node != nullptr && std::ranges::any_of(unit_.pod_sets(), [&](const PodSet* pod_set) {
               return trial_.fits(*pod_set->shape()->size, *member->node, Room::Soon);
             });
    });
  };
  std::vector<const Application*> groups;
  std::ranges::copy_if(whole_groups_, std::back_inserter(groups), has_room_to_spare);
  const auto is_theirs = [&](const Pod* victim) { return std::ranges::count(groups, victim->application) != 0; };
  if (groups.size() == 1 && std::ranges::all_of(victims_, is_theirs)) return {};  // Nobody else could be spared.
  return groups;
}

bool VictimSearch::place_pod() {
  Node* node = cheapest_node(Room::Soon);
  if (node == nullptr && (candidates_.any_outranked || unit_.is_daemon())) node = cheapest_node(Room::Any);
  if (node == nullptr) return false;
  make_room(unit_.pod(), *node);
  trial_.add(placements_.emplace_back(&unit_.pod(), node));
  return true;
}

bool VictimSearch::place_gang() {
  const auto cost = [&](const Pod& pod, const Node& node) -> std::optional<MemberCost> {
    const std::optional<VictimCost> victims = cost_on(pod, node);
    if (!victims) return std::nullopt;
    const auto is_new = [&](const ResourceName& resource) { return std::ranges::count(shortages_, resource) == 0; };
    const auto new_shortages = std::ranges::count_if(short_but_for_victims(pod, node), is_new);
    return MemberCost{.victims = *victims, .score = static_cast<double>(new_shortages)};
  };
  GangSearch search(unit_, index_, trial_,
                    {.room = candidates_.any_outranked ? Room::Any : Room::Soon,
                     .cost = cost,
                     .make_room = std::bind_front(&VictimSearch::make_room, this),
                     .undo_room = std::bind_front(&VictimSearch::undo_room, this)});
  if (!search.run()) return false;
  placements_ = search.placements();
  return true;
}

// In node order, and no further than the first node that is good enough. Room::Soon allows no victims.
Node* VictimSearch::cheapest_node(Room room) {
  const Pod& pod = unit_.pod();
  const VictimCost unbeatable =
      room == Room::Soon ? VictimCost{} : VictimCost{.highest_priority = candidates_.lowest, .victims = 1};
  Node* best = nullptr;
  VictimCost least;
  std::size_t compared = 0;
  const Node* last = NodeSearch(index_, pod.pod_set->shape(), trial_, room).scan([&](Node& node) {
    const std::optional<VictimCost> cost = cost_on(pod, node);
    if (!cost || (room == Room::Soon && cost->victims != 0)) return false;
    if (best == nullptr || *cost < least) {
      best = &node;
      least = *cost;
    }
    return least <= unbeatable || is_good_enough(least, ++compared);
  });
  if (least_known_ != nullptr && best != nullptr && last == nullptr && !context_.met_rules) *least_known_ = least;
  return best;
}

// Fewer victims, or no originator among them, is worth a look at some more nodes. Anything else is worth a look at all.
bool VictimSearch::is_good_enough(const VictimCost& least, std::size_t nodes_compared) const {
  constexpr std::size_t kSomeNodes = 32;
  if (least_known_ != nullptr && least <= *least_known_ && nodes_compared >= kSomeNodes) return true;
  if (least.delayed_holds != 0 || least.failed_deletes != 0 || least.beyond_budgets != 0 || least.opted_out ||
      least.gang_members != 0)
    return false;
  return least.highest_priority <= candidates_.lowest && nodes_compared >= (least.originator ? 8 : 1) * kSomeNodes;
}

std::optional<VictimCost> VictimSearch::cost_on(const Pod& pod, const Node& node) {
  VictimPicker picker(context_, pod, node);
  const bool is_cleared = picker.clear_node();
  is_over_guarantee_ |= picker.is_over_guarantee();
  if (!is_cleared) return std::nullopt;
  VictimCost cost = picker.cost();
  cost.delayed_holds = cost.victims != 0 && trial_.is_held(node) ? 1 : 0;
  cost.takes_held_node =
      std::ranges::any_of(node.holds, [&](const HoldOnNode& hold) { return hold.nomination != unit_.hold(); });
  return cost;
}

NewlyBroken VictimSearch::make_room(const Pod& pod, const Node& node) {
  marks_.push_back({victims_.size(), whole_groups_.size(), shortages_.size()});
  const auto note_shortage = [&](const ResourceName& resource) {
    if (std::ranges::count(shortages_, resource) == 0) shortages_.push_back(resource);
  };
  std::ranges::for_each(short_but_for_victims(pod, node), note_shortage);
  VictimPicker picker(context_, pod, node);
  check(picker.clear_node(), "a node that had a cost cannot be cleared");
  std::ranges::for_each(picker.shortages(), note_shortage);
  auto [victims, broken] = picker.keep();
  whole_groups_.insert(whole_groups_.end(), broken.begin(), broken.end());
  for (Pod* victim : victims) {
    if (is_gang_member(*victim) && !context_.budgets.has_broken(*victim->application))
      broken.push_back(victim->application);
    add_victim(*victim);
  }
  return std::move(broken);
}

// For one that the trial lacks already.
void VictimSearch::add_victim(Pod& victim) {
  context_.budgets.add(victim);
  victims_.push_back(&victim);
  freed_on_[victim.node] += *victim.size;
}

void VictimSearch::remove_whole(const Application& group) {
  whole_groups_.push_back(&group);
  for (Pod* member : groups_.whole(group)->members) {
    if (trial_.lacks(*member)) continue;
    trial_.remove(*member);
    add_victim(*member);
  }
}

void VictimSearch::restore_victims_from(std::size_t victims, std::size_t whole_groups) {
  for (; victims_.size() > victims; victims_.pop_back()) {
    const Pod& victim = *victims_.back();
    trial_.restore(victim);
    context_.budgets.remove(victim);
    freed_on_[victim.node] -= *victim.size;
    if (freed_on_[victim.node].empty()) freed_on_.erase(victim.node);
  }
  whole_groups_.resize(whole_groups);
}

// What a member would lack on the node but for earlier members' victims. The gang is short of that too.
std::vector<ResourceName> VictimSearch::short_but_for_victims(const Pod& pod, const Node& node) const {
  std::vector<ResourceName> resources;
  const auto freed = freed_on_.find(&node);
  if (freed == freed_on_.end()) return resources;
  for (const auto& [resource, amount] : *pod.size) {
    if (trial_.room(node, resource, Room::Soon) - freed->second[resource] < amount) resources.push_back(resource);
  }
  return resources;
}

void VictimSearch::undo_room() {
  const Mark mark = marks_.back();
  marks_.pop_back();
  restore_victims_from(mark.victims, mark.whole_groups);
  shortages_.resize(mark.shortages);
}

bool VictimSearch::free_quota(Allocations allocations) {
  scope_->judge_by(shortages_);
  is_over_guarantee_ = !scope_->is_entitled();
  if (!scope_->lacks_quota()) return true;
  if (is_over_guarantee_ || unit_.is_daemon()) return false;

  std::vector<Pod*> candidates = allocations();
  groups_.put_whole_groups_last(candidates);
  // The tracker that offers counts each victim, and so must be another than the one that add_victim() counts in.
  BudgetTracker budgets(context_.disruption_budgets);
  for (const Pod* victim : victims_) budgets.add(*victim);
  budgets.offer(std::move(candidates), std::bind_front(&VictimSearch::take_for_quota, this),
                [&] { return !scope_->lacks_quota(); });
  return !scope_->lacks_quota();
}

bool VictimSearch::take_for_quota(Pod& victim) {
  ++index_.work().visits;
  if (!can_be_victim(victim) || trial_.lacks(victim) || !scope_->frees_lacking_quota(victim)) return false;
  if (!scope_->covers(victim) || !scope_->can_spare(victim)) return false;
  const bool goes_singly = groups_.goes_singly(victim);
  if (!goes_singly && groups_.whole(*victim.application) == nullptr) return false;
  const Mark before{.victims = victims_.size(), .whole_groups = whole_groups_.size()};
  if (goes_singly) {
    trial_.remove(victim);
    add_victim(victim);
  } else {
    remove_whole(*victim.application);
  }
  // A pod on one of the unit's own nodes may well be what its affinity needs.
  const bool is_neighbour = std::ranges::count(placements_, victim.node, &Placement::node) != 0;
  if ((goes_singly && !is_neighbour) || rules_allow_all()) return true;
  restore_victims_from(before.victims, before.whole_groups);
  return false;
}

// The costliest victims are offered their place back first. Where rules are in play each offer visits every member.
void VictimSearch::put_back_unneeded() {
  const WorkBudget budget(index_.work(), kMostVisitsToPutBack);
  absl::flat_hash_map<const Node*, Resources> asked;
  for (const auto& [pod, node] : placements_) asked[node] += *pod->size;
  const auto has_room = [&](const Node& node) {
    const auto there = asked.find(&node);
    return there == asked.end() || std::ranges::all_of(there->second, [&](const auto& e) {
             return trial_.room(node, e.name, Room::Soon) >= 0;
           });
  };
  absl::flat_hash_set<const Pod*> spared;
  const auto spare_if_unneeded = [&](std::span<Pod* const> pods) {
    if (budget.is_spent()) return false;
    for (const Pod* pod : pods) trial_.restore(*pod);
    const bool is_unneeded = std::ranges::all_of(pods, [&](const Pod* pod) { return has_room(*pod->node); }) &&
                             (!scope_ || !scope_->lacks_quota()) && rules_allow_all();
    for (const Pod* pod : pods) is_unneeded ? void(spared.insert(pod)) : trial_.remove(*pod);
    return is_unneeded;
  };
  std::ranges::stable_sort(whole_groups_, std::greater(),
                           [&](const Application* group) { return groups_.whole(*group)->cost; });
  const absl::flat_hash_set<const Application*> whole(whole_groups_.begin(), whole_groups_.end());
  std::erase_if(whole_groups_,
                [&](const Application* group) { return spare_if_unneeded(groups_.whole(*group)->members); });
  if (!victims_.empty()) sort_for_guarantee(victims_, context_.disruption_budgets);
  for (Pod* victim : std::views::reverse(victims_)) {
    if (!whole.contains(victim->application)) spare_if_unneeded({&victim, 1});
  }
  std::erase_if(victims_, [&](const Pod* victim) { return spared.contains(victim); });
}

bool VictimSearch::rules_allow_all() {
  const auto minds_other_pods = [&](const PodSet* pod_set) {
    return index_.minds_other_pods(pod_set->shape(), trial_.moves());
  };
  if (std::ranges::none_of(unit_.pod_sets(), minds_other_pods)) return true;
  index_.work().visits += placements_.size();
  for (const Placement& placement : placements_) trial_.take_back(placement);
  bool allowed = true;
  for (const Placement& placement : placements_) {
    allowed =
        allowed && NodeSearch(index_, placement.pod->pod_set->shape(), trial_, Room::Soon).rules_allow(*placement.node);
    trial_.add(placement);
  }
  return allowed;
}

PreemptionStatus VictimSearch::why_it_failed() const {
  if (next_victim_of_age() != kNever) return PreemptionStatus::VictimsTooYoung;
  if (!scope_ || scope_->needs_victims()) return PreemptionStatus::NotEnough;
  const bool draws_on_ancestors = unit_.queue().guaranteed.empty();
  if (is_over_guarantee_ || (draws_on_ancestors && !fits_guarantee(unit_.queue(), unit_.quota_size()))) {
    return PreemptionStatus::OverGuarantee;
  }
  return candidates_.lowest ? PreemptionStatus::NotEnough : PreemptionStatus::NobodyOverGuarantee;
}

}  // namespace alicorn::engine
