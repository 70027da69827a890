#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/planning/gang_search/gang_trial.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {

// Finds a node for each of some members of a gang. That is bin packing, so it tries a few greedy orders, which serve
// nearly all gangs, and then backtracks over a small one, within a budget. The placements stay in the trial.
class MemberPacker {
 public:
  // With `nodes` it uses only those, and for a goal without a cost it fills them in their order. Otherwise that goal
  // follows soft preferences, and then the node sort policy.
  MemberPacker(std::span<Pod* const> members, NodeIndex& index, GangTrial& placed,
               std::optional<std::span<Node* const>> nodes = std::nullopt);

  bool run();
  // The first greedy attempt alone, to show how far the members get. Returns the pods of which some found no node.
  const PodSet* run_first_attempt();

 private:
  // For all attempts after the first.
  static constexpr std::uint64_t kMostVisits = 1'000'000;
  static constexpr std::size_t kMostMembersToBacktrack = 32;
  static constexpr std::uint64_t kMostVisitsToBacktrack = 50'000;

  // With more shapes than this, as when each member has a claim of its own, members of one size and node filter share
  // their list of nodes.
  static constexpr std::size_t kMostShapesApart = 64;
  static constexpr std::size_t kMostCandidates = 2'000'000;  // In the lists of all groups together.

  // The members of one shape, or of several that differ only in their rules.
  struct Group {
    const PodSet* pod_set = nullptr;  // Of the member that `search` is for.
    std::optional<NodeSearch> search;
    std::vector<Pod*> pods;
    std::vector<Node*> nodes;   // Those that had room at the start, in the order of the node sort policy.
    std::size_t slots = 0;      // How many members those have room for, but for the rules and the other groups.
    bool is_cut_short = false;  // More nodes may have room.
    std::size_t placed = 0;
    bool is_mixed = false;
    bool has_preferences = false;
    absl::flat_hash_map<const Node*, std::int64_t> scores;  // By those, for the next member.

    bool is_placed() const { return placed == pods.size(); }
  };
  enum class Packing : std::uint8_t { ByGoal, Tightest };
  using NodesByGroup = std::vector<std::vector<Node*>>;
  // Places the group's next member.
  struct Step {
    Group* group;
    Node* node;
    MemberCost cost;
  };
  struct Attempt {
    std::vector<Step> steps;
    MemberCost cost;
  };

  NodeSearch& search_for_next(Group& group);
  void find_candidates(Group& group);
  void share_candidates();
  std::size_t slots_on(const Node& node, const Group& group) const;
  void sort_most_constrained_first();

  bool attempt_each_order(Packing packing, const WorkBudget& budget);
  absl::btree_set<std::string> affinity_keys() const;
  std::vector<NodesByGroup> domains_of(const std::string& topology_key) const;
  bool attempt_each_domain(const std::string& topology_key, const WorkBudget& budget);
  void keep_if_cheapest();
  bool search();
  bool attempt(Packing packing);
  bool place_some(Group& group, Packing packing);
  NewlyBroken place_at_cost(Group& group, Node& node, const MemberCost& cost, Packing packing);
  bool follows_preferences() const { return !goal_.cost && !nodes_; }
  void score_nodes(Group& group);
  static std::vector<std::size_t> places_used_by(const NewlyBroken& gangs, const Group& group);
  std::optional<MemberCost> cost_of(Group& group, Node& node, Packing packing);
  bool is_ruled_out(const Group& group, Node& node) const {
    return goal_.cost && !goal_.cost(*group.pods[group.placed], node);
  }
  bool backtrack(std::size_t first_node, const WorkBudget& budget);
  bool is_new_state();

  std::span<const Placement> placements() const { return std::span(placed_.placements()).subspan(first_); }
  bool is_complete() const { return placements().size() == member_count_; }
  NewlyBroken place(Group& group, Node& node, std::optional<MemberCost> cost = std::nullopt);
  void take_back(Group& group);
  void take_all_back();

  NodeIndex& index_;
  GangTrial& placed_;
  Trial& trial_;
  const GangGoal& goal_;
  std::optional<std::span<Node* const>> nodes_;
  std::size_t first_;  // Of its own placements.
  std::size_t member_count_;
  Resources size_;
  std::deque<Group> groups_;
  absl::flat_hash_map<const PodSet*, Group*> groups_by_pod_set_;
  std::vector<Group*> order_;
  bool members_interact_ = false;  // By more than their sizes: peer rules, volumes or devices.
  bool has_wishes_ = false;        // Some member has soft preferences, which may be about the others.
  bool order_matters_ = false;     // Affinity and spread can refuse a member that a later one would let in.

  std::optional<Attempt> cheapest_;  // Of the complete ones, while domains are compared.
  absl::flat_hash_set<std::vector<std::pair<const PodSet*, const Node*>>> states_tried_;
};

}  // namespace alicorn::engine
