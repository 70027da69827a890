#include "engine/planning/gang_search/member_packer.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <queue>
#include <ranges>
#include <string_view>
#include <tuple>

namespace alicorn::engine {

MemberPacker::MemberPacker(std::span<Pod* const> members, NodeIndex& index, GangTrial& placed,
                           std::optional<std::span<Node* const>> nodes)
    : index_(index),
      placed_(placed),
      trial_(placed.trial()),
      goal_(placed.goal()),
      nodes_(nodes),
      first_(placed.size()),
      member_count_(members.size()) {
  for (const Pod* member : members) groups_by_pod_set_[member->pod_set] = nullptr;
  const bool mixes_shapes = groups_by_pod_set_.size() > kMostShapesApart;
  absl::flat_hash_map<std::pair<const void*, const void*>, Group*> groups;
  for (Pod* member : members) {
    Group*& group = groups_by_pod_set_[member->pod_set];
    if (group == nullptr) {
      const Shape& shape = member->pod_set->shape();
      const constraints::PeerRules& rules = shape->constraints.rules;
      members_interact_ |= shape->constraints.depends_on_other_pods() || mixes_shapes;
      has_wishes_ |= member->spec->preferences != PreferencesSpec();
      order_matters_ |= rules && (!rules->affinity.empty() || !rules->spread.empty());
      const bool mixes = mixes_shapes && shape->unsupported.empty();
      Group*& alike = groups[{mixes ? static_cast<const void*>(&*shape->size) : member->pod_set, &*shape->filter}];
      if (alike != nullptr) alike->is_mixed = true;
      if (alike == nullptr) alike = order_.emplace_back(&groups_.emplace_back());
      group = alike;
    }
    group->pods.push_back(member);
    size_ += *member->size;
  }
}

NodeSearch& MemberPacker::search_for_next(Group& group) {
  const PodSet* next = group.pods[std::min(group.placed, group.pods.size() - 1)]->pod_set;
  if (std::exchange(group.pod_set, next) != next)
    group.search.emplace(index_, next->shape(), trial_, goal_.room, goal_.mask);
  return *group.search;
}

bool MemberPacker::run() {
  if (search()) return true;
  take_all_back();
  return false;
}

bool MemberPacker::search() {
  for (Group& group : groups_) {
    find_candidates(group);
    if (group.slots < group.pods.size()) return false;
  }
  share_candidates();
  sort_most_constrained_first();
  const absl::btree_set<std::string> keys = affinity_keys();
  const bool compares_domains = goal_.cost && !keys.empty();
  if (attempt(Packing::ByGoal) && !compares_domains) return true;
  if (groups_.size() == 1 && !members_interact_) return false;  // Equal members that mind nobody fit in any order.

  const WorkBudget budget(index_.work(), kMostVisits);
  if (is_complete() || attempt_each_order(Packing::ByGoal, budget)) {
    if (!compares_domains) return true;
    keep_if_cheapest();
  }
  if (std::ranges::any_of(keys, [&](const std::string& key) { return attempt_each_domain(key, budget); })) return true;
  if (cheapest_) {
    take_all_back();
    for (const auto& [group, node, cost] : cheapest_->steps)
      place(*group, *node, cost);  // That picks the same victims.
    return true;
  }
  if (goal_.make_room) return false;  // The other ways ignore the cost, and so find no victims.
  if (attempt(Packing::Tightest) || attempt_each_order(Packing::Tightest, budget)) return true;

  take_all_back();
  return member_count_ <= kMostMembersToBacktrack && backtrack(0, WorkBudget(index_.work(), kMostVisitsToBacktrack));
}

const PodSet* MemberPacker::run_first_attempt() {
  for (Group& group : groups_) find_candidates(group);
  share_candidates();
  sort_most_constrained_first();
  if (attempt(Packing::ByGoal)) return nullptr;
  const Group& left_out = **std::ranges::find_if_not(order_, &Group::is_placed);
  return left_out.pods[left_out.placed]->pod_set;
}

// A gang of n can want only the first n nodes that take a member, unless rules close some of those on the way.
void MemberPacker::find_candidates(Group& group) {
  if (!group.pods.front()->spec->unsupported->empty()) return;
  const bool rules_are_settled = !members_interact_ && !goal_.make_room;
  const Shape& shape = group.pods.front()->pod_set->shape();
  group.has_preferences = follows_preferences() && (has_wishes_ || !index_.scores_for(shape, trial_.moves()).empty());
  const auto add = [&](Node& node) {
    if (rules_are_settled && !search_for_next(group).rules_allow(node)) return false;
    group.nodes.push_back(&node);
    group.slots += slots_on(node, group);
    group.is_cut_short =
        rules_are_settled && follows_preferences() && !group.has_preferences && group.nodes.size() == member_count_;
    return group.is_cut_short || group.nodes.size() >= kMostCandidates / groups_.size();
  };
  if (!nodes_) search_for_next(group).scan(add);
  for (Node* node : nodes_.value_or(std::span<Node* const>())) {
    if (search_for_next(group).has_room(*node) && add(*node)) break;
  }
}

// A node that one group uses may then come first in the order for another, whose own list stopped short of it.
void MemberPacker::share_candidates() {
  if (groups_.size() == 1 || std::ranges::none_of(groups_, &Group::is_cut_short)) return;
  std::vector<Node*> all;
  constraints::NodeSet listed;
  for (const Group& group : groups_) {
    for (Node* node : group.nodes) {
      if (!listed.contains(node->id)) all.push_back(node);
      listed.add(node->id);
    }
  }
  for (Group& group : groups_) {
    if (!group.is_cut_short) continue;
    const Node& last = *group.nodes.back();
    std::ranges::copy_if(all, std::back_inserter(group.nodes), [&](const Node* node) {
      return index_.order().precedes(last, *node) && search_for_next(group).accepts(*node);
    });
  }
}

std::size_t MemberPacker::slots_on(const Node& node, const Group& group) const {
  return trial_.slots(*group.pods.front()->size, static_cast<std::int64_t>(member_count_), node, goal_.room);
}

// A group with a node for every member of the gang cannot be crowded out. Of such groups the large go first, or the
// small would leave them only scraps.
void MemberPacker::sort_most_constrained_first() {
  const auto key = [&](const Group* group) {
    const auto spare = static_cast<std::int64_t>(group->slots) - std::ssize(group->pods);
    const bool is_safe = group->nodes.size() >= member_count_;
    const Pod& first = *group->pods.front();
    return std::tuple(is_safe ? std::numeric_limits<std::int64_t>::max() : spare, -shares_of(*first.size, size_),
                      first.spec->rank);
  };
  std::ranges::sort(order_, [&](const Group* a, const Group* b) {
    return key(a) != key(b) ? key(a) < key(b) : OldestFirst()(a->pods.front(), b->pods.front());
  });
}

// After an attempt that failed. A group that was left without room goes first in the next.
bool MemberPacker::attempt_each_order(Packing packing, const WorkBudget& budget) {
  for (std::size_t attempts = 1; attempts < groups_.size() && !budget.is_spent(); ++attempts) {
    const auto left_out = std::find_if_not(order_.begin() + 1, order_.end(), std::mem_fn(&Group::is_placed));
    if (left_out == order_.end()) return false;
    std::rotate(order_.begin(), left_out, left_out + 1);
    if (attempt(packing)) return true;
  }
  return false;
}

absl::btree_set<std::string> MemberPacker::affinity_keys() const {
  absl::btree_set<std::string> keys;
  for (const Group& group : groups_) {
    for (const AffinityTerm& term : group.pods.front()->spec->peer_rules->affinity) keys.insert(term.topology_key);
  }
  return keys;
}

std::vector<MemberPacker::NodesByGroup> MemberPacker::domains_of(const std::string& topology_key) const {
  std::vector<NodesByGroup> domains;
  absl::flat_hash_map<std::string_view, std::size_t> by_value;
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    for (Node* node : groups_[i].nodes) {
      const std::string* value = find_value(node->spec->labels, topology_key);
      if (value == nullptr) continue;
      const auto [domain, is_new] = by_value.try_emplace(*value, domains.size());
      if (is_new) domains.emplace_back(groups_.size());
      domains[domain->second][i].push_back(node);
    }
  }
  return domains;
}

// The first member of a gang with affinity may go anywhere, and then ties the others to a domain that may be too small.
// So each domain is tried by itself. A group that has no node there keeps all of its own. For a goal with a
// cost it goes on past a domain that fits, and keeps the cheapest.
bool MemberPacker::attempt_each_domain(const std::string& topology_key, const WorkBudget& budget) {
  for (NodesByGroup& domain : domains_of(topology_key)) {
    if (budget.is_spent()) return false;
    const auto swap_nodes = [&] {
      for (std::size_t i = 0; i < groups_.size(); ++i) {
        if (!domain[i].empty()) groups_[i].nodes.swap(domain[i]);
      }
    };
    swap_nodes();
    const bool fits = attempt(Packing::ByGoal) || attempt_each_order(Packing::ByGoal, budget) ||
                      (!goal_.make_room && groups_.size() > 1 && attempt(Packing::Tightest));
    swap_nodes();
    if (fits && !goal_.cost) return true;
    if (fits) keep_if_cheapest();
  }
  return false;
}

void MemberPacker::keep_if_cheapest() {
  Attempt attempt{.cost = placed_.cost_from(first_)};
  if (cheapest_ && cheapest_->cost <= attempt.cost) return;
  for (std::size_t i = first_; const auto& [pod, node] : placements()) {
    attempt.steps.push_back({groups_by_pod_set_.at(pod->pod_set), node, placed_.cost_of(i++)});
  }
  cheapest_ = std::move(attempt);
}

// In rounds, since a node that the rules refuse may open once other members are placed.
bool MemberPacker::attempt(Packing packing) {
  take_all_back();
  for (bool progress = true; progress;) {
    progress = false;
    for (Group* group : order_) progress |= place_some(*group, packing) && order_matters_;
  }
  return is_complete();
}

bool MemberPacker::place_some(Group& group, Packing packing) {
  if (group.is_placed()) return false;
  using Offer = std::pair<MemberCost, std::size_t>;  // With the node's place in the group's list.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const auto offer = [&](std::size_t i) {
    if (const std::optional<MemberCost> cost = cost_of(group, *group.nodes[i], packing)) offers.emplace(*cost, i);
  };
  const auto offer_all = [&] {
    offers = {};
    if (group.has_preferences && packing == Packing::ByGoal) score_nodes(group);
    for (std::size_t i = 0; i < group.nodes.size(); ++i) offer(i);
  };
  offer_all();

  const WorkBudget budget(index_.work(), kMostVisits);
  const std::size_t placed_before = group.placed;
  std::vector<std::size_t> refused;  // For the next member. Those after it have other rules.
  while (!group.is_placed() && !offers.empty()) {
    const auto [cost, i] = offers.top();
    offers.pop();
    Node& node = *group.nodes[i];
    if (!goal_.make_room && !search_for_next(group).rules_allow(node)) {
      if (group.is_mixed) refused.push_back(i);
      continue;
    }
    const NewlyBroken broken = place_at_cost(group, node, cost, packing);
    if (group.is_placed()) break;
    // Each member changes what the next prefers. A large gang on many nodes goes on with the scores that it has.
    if (has_wishes_ && group.has_preferences && !budget.is_spent()) {
      refused.clear();
      offer_all();
      continue;
    }
    offer(i);
    std::ranges::for_each(std::exchange(refused, {}), offer);
    // Once a running gang has lost a member, its members on other nodes cost less.
    if (!broken.empty() && !budget.is_spent()) std::ranges::for_each(places_used_by(broken, group), offer);
  }
  return group.placed != placed_before;
}

// Victims elsewhere may have used up what a queue or a disruption budget could spare. Then nobody is placed.
NewlyBroken MemberPacker::place_at_cost(Group& group, Node& node, const MemberCost& cost, Packing packing) {
  if (goal_.make_room && cost_of(group, node, packing) != cost) return {};
  return place(group, node, packing == Packing::ByGoal ? std::optional(cost) : std::nullopt);
}

void MemberPacker::score_nodes(Group& group) {
  NodeSearch& search = search_for_next(group);
  std::vector<NodeId> feasible;
  for (const Node* node : group.nodes) {
    if (search.accepts(*node)) feasible.push_back(node->id);
  }
  const std::vector<std::int64_t> totals = index_.scores_for(search.shape(), trial_.moves()).totals(feasible);
  group.scores.clear();
  for (std::size_t i = 0; i < feasible.size(); ++i) group.scores[&index_.order().node(feasible[i])] = totals[i];
}

std::vector<std::size_t> MemberPacker::places_used_by(const NewlyBroken& gangs, const Group& group) {
  constraints::NodeSet used;
  for (const Application* gang : gangs) {
    for (const Pod* pod : gang->pods) {
      if (pod->node != nullptr) used.add(pod->node->id);
    }
  }
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < group.nodes.size(); ++i) {
    if (used.contains(group.nodes[i]->id)) places.push_back(i);
  }
  return places;
}

std::optional<MemberCost> MemberPacker::cost_of(Group& group, Node& node, Packing packing) {
  if (!search_for_next(group).has_room(node)) return std::nullopt;
  if (packing == Packing::ByGoal && goal_.cost) return goal_.cost(*group.pods[group.placed], node);
  if (packing == Packing::ByGoal && nodes_) return MemberCost();
  if (packing == Packing::ByGoal) {
    return MemberCost{.dislike = group.has_preferences ? -group.scores[&node] : 0,
                      .score = index_.order().score_of(node, trial_.free_on(node))};
  }

  if (is_ruled_out(group, node)) return std::nullopt;
  Resources useful;  // What the node still has of what the gang wants.
  for (const auto& [resource, total] : size_) {
    useful.add(resource, std::clamp<Total>(trial_.room(node, resource, goal_.room), 0, total));
  }
  return MemberCost{.score = shares_of(useful, size_)};
}

// Unless the order matters, groups go one after another, and each member of a group starts at its predecessor's node.
bool MemberPacker::backtrack(std::size_t first_node, const WorkBudget& budget) {
  if (is_complete()) return true;
  for (Group* group : order_) {
    if (group->is_placed()) continue;
    for (std::size_t i = order_matters_ || group->placed == 0 ? 0 : first_node; i < group->nodes.size(); ++i) {
      if (budget.is_spent()) return false;
      if (!search_for_next(*group).accepts(*group->nodes[i]) || is_ruled_out(*group, *group->nodes[i])) continue;
      place(*group, *group->nodes[i]);
      if ((!order_matters_ || is_new_state()) && backtrack(i, budget)) return true;
      take_back(*group);
    }
    if (!order_matters_) break;
  }
  return false;
}

bool MemberPacker::is_new_state() {
  std::vector<std::pair<const PodSet*, const Node*>> state;
  state.reserve(placements().size());
  for (const auto& [pod, node] : placements()) state.emplace_back(pod->pod_set, node);
  std::ranges::sort(state);
  return states_tried_.insert(std::move(state)).second;
}

NewlyBroken MemberPacker::place(Group& group, Node& node, std::optional<MemberCost> cost) {
  Pod& pod = *group.pods[group.placed++];
  if (!cost && goal_.cost) cost = goal_.cost(pod, node);
  return placed_.place(pod, node, cost.value_or(MemberCost()));
}

void MemberPacker::take_back(Group& group) {
  --group.placed;
  placed_.take_back_to(placed_.size() - 1);
}

void MemberPacker::take_all_back() {
  placed_.take_back_to(first_);
  for (Group& group : groups_) group.placed = 0;
}

}  // namespace alicorn::engine
