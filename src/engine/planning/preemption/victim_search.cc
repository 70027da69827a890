#include "engine/planning/preemption/victim_search.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "base/check.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {

VictimSearch::VictimSearch(const Unit& unit, const State& state, NodeIndex& index, Sparing sparing)
    : unit_(unit),
      index_(index),
      trial_(std::bind_front(&HoldRights::binds_preemptor, HoldRights(unit))),
      context_{.disruption_budgets = state.disruption_budgets(),
               .index = index,
               .trial = trial_,
               .scope = unit.is_trusted_daemon() ? nullptr : &scope_.emplace(unit, trial_, sparing),
               .budgets = BudgetTracker(state.disruption_budgets())},
      lowest_candidate_(scope_ ? scope_->lowest_candidate() : std::nullopt) {
  trial_.hold_only_gathered_room();
}

std::expected<Nominate, PreemptionStatus> VictimSearch::run(Allocations allocations) {
  if (!(unit_.is_gang() ? place_gang() : place_pod())) return std::unexpected(why_it_failed());
  const std::size_t victims_on_nodes = victims_.size();
  if (scope_ && !free_quota(allocations)) return std::unexpected(why_it_failed());
  // A tenant's DaemonSet has no more right than any other pod to room that is coming free anyway.
  if (scope_ && unit_.is_daemon() && victims_.empty()) return std::unexpected(PreemptionStatus::NotEnough);

  // Each pick was judged by itself. Later ones may have made it needless, or taken pods that its rules counted on.
  if (unit_.is_gang() || victims_.size() != victims_on_nodes) {
    if (!rules_allow_all()) return std::unexpected(PreemptionStatus::NotEnough);
    put_back_unneeded();
  }
  return Nominate{
      .kind = NominationKind::Preemption, .placements = std::move(placements_), .victims = std::move(victims_)};
}

bool VictimSearch::place_pod() {
  Node* node = cheapest_node(Room::Soon);
  if (node == nullptr && (lowest_candidate_ || unit_.is_daemon())) node = cheapest_node(Room::Any);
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
                    {.room = lowest_candidate_ ? Room::Any : Room::Soon,
                     .cost = cost,
                     .make_room = std::bind_front(&VictimSearch::make_room, this),
                     .restore_victims = std::bind_front(&VictimSearch::restore_victims, this)});
  if (!search.run()) return false;
  placements_ = search.placements();
  return true;
}

// In node order, and no further than the first node that is good enough. Room::Soon allows no victims.
Node* VictimSearch::cheapest_node(Room room) {
  const Pod& pod = unit_.pod();
  const VictimCost unbeatable =
      room == Room::Soon ? VictimCost{} : VictimCost{.highest_priority = lowest_candidate_, .victims = 1};
  Node* best = nullptr;
  VictimCost least;
  std::size_t compared = 0;
  NodeSearch(index_, pod.pod_set->shape(), trial_, room).scan([&](Node& node) {
    const std::optional<VictimCost> cost = cost_on(pod, node);
    if (!cost || (room == Room::Soon && cost->victims != 0)) return false;
    if (best == nullptr || *cost < least) {
      best = &node;
      least = *cost;
    }
    return least <= unbeatable || is_good_enough(least, ++compared);
  });
  return best;
}

// Fewer victims, or no originator among them, is worth a look at some more nodes. Anything else is worth a look at all.
bool VictimSearch::is_good_enough(const VictimCost& least, std::size_t nodes_compared) const {
  if (least.delayed_holds != 0 || least.failed_deletes != 0 || least.beyond_budgets != 0 || least.opted_out ||
      least.gang_members != 0)
    return false;
  return least.highest_priority <= lowest_candidate_ && nodes_compared >= (least.originator ? 256U : 32U);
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

void VictimSearch::make_room(const Pod& pod, const Node& node) {
  const auto note_shortage = [&](const ResourceName& resource) {
    if (std::ranges::count(shortages_, resource) == 0) shortages_.push_back(resource);
  };
  std::ranges::for_each(short_but_for_victims(pod, node), note_shortage);
  VictimPicker picker(context_, pod, node);
  check(picker.clear_node(), "a node that had a cost cannot be cleared");
  std::ranges::for_each(picker.shortages(), note_shortage);
  for (Pod* victim : picker.keep()) {
    context_.budgets.add(*victim);
    victims_.push_back(victim);
    freed_on_[victim->node] += *victim->size;
  }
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

void VictimSearch::restore_victims() {
  for (const Pod* victim : std::exchange(victims_, {})) trial_.restore(*victim);
  context_.budgets = BudgetTracker(context_.disruption_budgets);
  shortages_.clear();
  freed_on_.clear();
}

bool VictimSearch::free_quota(Allocations allocations) {
  scope_->judge_by(shortages_);
  is_over_guarantee_ = !scope_->is_entitled();
  if (!scope_->lacks_quota()) return true;
  if (is_over_guarantee_ || unit_.is_daemon()) return false;

  const auto takes = [&](Pod& victim) {
    ++index_.work().visits;
    if (!can_be_victim(victim) || trial_.lacks(victim) || !scope_->frees_lacking_quota(victim)) return false;
    if (!scope_->covers(victim) || !scope_->can_spare(victim)) return false;
    trial_.remove(victim);
    // A pod on one of the unit's own nodes may well be what its affinity needs.
    const bool is_neighbour = std::ranges::count(placements_, victim.node, &Placement::node) != 0;
    if (is_neighbour && !rules_allow_all()) {
      trial_.restore(victim);
      return false;
    }
    victims_.push_back(&victim);
    return true;
  };
  context_.budgets.offer(allocations(), takes, [&] { return !scope_->lacks_quota(); });
  return !scope_->lacks_quota();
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
  if (!victims_.empty()) sort_for_guarantee(victims_, context_.disruption_budgets);
  for (Pod*& victim : std::views::reverse(victims_)) {
    if (budget.is_spent()) break;
    trial_.restore(*victim);
    if (has_room(*victim->node) && !scope_->lacks_quota() && rules_allow_all()) {
      victim = nullptr;
    } else {
      trial_.remove(*victim);
    }
  }
  std::erase(victims_, nullptr);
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
  if (unit_.is_daemon()) return PreemptionStatus::NotEnough;
  const bool draws_on_ancestors = unit_.queue().guaranteed.empty();
  if (is_over_guarantee_ || (draws_on_ancestors && !fits_guarantee(unit_.queue(), unit_.size()))) {
    return PreemptionStatus::OverGuarantee;
  }
  return lowest_candidate_ ? PreemptionStatus::NotEnough : PreemptionStatus::NobodyOverGuarantee;
}

}  // namespace alicorn::engine
