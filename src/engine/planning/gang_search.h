#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/planning/preemption/victim_order.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {

// What it costs to put one member on one node. Lower is better.
struct MemberCost {
  VictimCost victims;
  double score = 0;

  auto operator<=>(const MemberCost&) const = default;
};

// What a GangSearch is for. By default, to start the gang in free room by the node sort policy.
struct GangGoal {
  Room room = Room::Free;
  const constraints::NodeSet* mask = nullptr;
  // With a cost, every node is compared. Unset rules the node out.
  std::function<std::optional<MemberCost>(Pod&, Node&)> cost;
  // For preemption: removes the victims that `cost` counted from the trial, and restores them all.
  std::function<void(Pod&, Node&)> make_room;
  std::function<void()> restore_victims;
};

// Finds a node for every member of a gang. That is bin packing, so it tries a few greedy orders, which serve nearly all
// gangs, and then backtracks over a small one, within a budget. The placements stay in the trial.
class GangSearch {
 public:
  GangSearch(const Unit& gang, NodeIndex& index, Trial& trial, GangGoal goal = {});

  bool run();
  // The first greedy attempt alone, to show how far the gang gets. Returns the pods of which some found no node.
  const PodSet* run_first_attempt();

  // In an order in which the rules allow each after those before it.
  const std::vector<Placement>& placements() const { return placements_; }

 private:
  // For all attempts after the first.
  static constexpr std::uint64_t kMostVisits = 1'000'000;
  static constexpr std::size_t kMostMembersToBacktrack = 32;
  static constexpr std::uint64_t kMostVisitsToBacktrack = 50'000;

  // The members of one shape.
  struct Group {
    const PodSet& pod_set;
    NodeSearch search;
    std::vector<Pod*> pods;
    std::vector<Node*> nodes;   // Those that had room at the start, in the order of the node sort policy.
    std::size_t slots = 0;      // How many members those have room for, but for the rules and the other groups.
    bool is_cut_short = false;  // More nodes may have room.
    std::size_t placed = 0;

    bool is_placed() const { return placed == pods.size(); }
  };
  enum class Packing : std::uint8_t { ByGoal, Tightest };
  using NodesByGroup = std::vector<std::vector<Node*>>;
  using Steps = std::vector<std::pair<Group*, Node*>>;  // Each places the group's next member.
  struct Attempt {
    Steps steps;
    MemberCost cost;
  };

  void find_candidates(Group& group);
  void share_candidates();
  std::size_t slots_on(const Node& node, const Group& group) const;
  void sort_most_constrained_first();

  bool attempt_each_order(Packing packing, const WorkBudget& budget);
  absl::btree_set<std::string> affinity_keys() const;
  std::vector<NodesByGroup> domains_of(const std::string& topology_key) const;
  bool attempt_each_domain(const std::string& topology_key, const WorkBudget& budget);
  void keep_if_cheapest();
  MemberCost repeat(const Steps& steps);
  bool attempt(Packing packing);
  bool place_some(Group& group, Packing packing);
  std::optional<MemberCost> cost_of(Group& group, Node& node, Packing packing);
  bool backtrack(std::size_t first_node, const WorkBudget& budget);
  bool is_new_state();

  bool is_complete() const { return placements_.size() == gang_.pod_count(); }
  void place(Group& group, Node& node);
  void take_back(Group& group);
  void take_all_back();

  const Unit& gang_;
  NodeIndex& index_;
  Trial& trial_;
  GangGoal goal_;
  std::deque<Group> groups_;
  std::vector<Group*> order_;
  bool has_peer_rules_ = false;
  bool order_matters_ = false;  // Affinity and spread can refuse a member that a later one would let in.
  std::vector<Placement> placements_;
  std::optional<Attempt> cheapest_;  // Of the complete ones, while domains are compared.
  absl::flat_hash_set<std::vector<std::pair<const PodSet*, const Node*>>> states_tried_;
};

}  // namespace alicorn::engine
