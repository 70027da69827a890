#pragma once

#include <utility>
#include <vector>

#include "engine/planning/preemption/group_victims.h"
#include "engine/planning/preemption/scope.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {

// What all the picks for one unit share.
struct PickContext {
  const DisruptionBudgets& disruption_budgets;
  NodeIndex& index;
  Trial& trial;
  PreemptionScope* scope;  // Null for a trusted DaemonSet's pod, which only priorities limit.
  BudgetTracker budgets;   // After the victims that have been kept.
  GroupVictims& groups;
  bool met_rules = false;  // Whether they have refused the pod anywhere.
};

// Whether the preemptor has the right to a pod, whatever its queue can spare.
bool is_within_reach(const Pod& victim, const PreemptionScope* scope, std::int32_t priority);

// Picks the victims that let one pod onto one node: all that it needs and no more, or none. Each pick is removed from
// the trial, and is put back when the picker goes unless it has been kept.
class VictimPicker {
 public:
  VictimPicker(PickContext& context, const Pod& pod, const Node& node);
  VictimPicker(const VictimPicker&) = delete;
  VictimPicker& operator=(const VictimPicker&) = delete;
  ~VictimPicker() { put_all_back(); }

  // Returns whether it succeeded.
  bool clear_node();

  // What the pod lacked on the node.
  const Shortages& shortages() const { return shortages_; }
  // Whether clear_node() failed since the unit is over its guarantee in one of those.
  bool is_over_guarantee() const { return is_over_guarantee_; }
  VictimCost cost() const;

  struct Picks {
    std::vector<Pod*> victims;  // With the members on other nodes of the groups that go whole.
    std::vector<const Application*> whole_groups;
  };
  Picks keep();

 private:
  // A pod group that goes whole. Only its members on this node are among the picks, and the others are a mere load.
  struct WholePick {
    const Application* group;
    Resources elsewhere;
  };

  Shortages shortages_in(Room room) const;
  bool has_room() const { return trial_.fits(*pod_.size, node_, Room::Soon); }
  bool may_take(const Pod& candidate) const;
  bool clear_node_from(const std::vector<Pod*>& candidates);
  bool spare_groups_if_possible(const std::vector<Pod*>& candidates);
  std::vector<Pod*> most_useful_first(std::vector<Pod*> candidates) const;
  bool take_those_in_the_way(const std::vector<Pod*>& candidates);
  bool take_if_harmless(Pod& victim);
  bool take(Pod& victim);
  bool goes_whole(const Pod& pick) const;
  void put_back_from(std::size_t picks, std::size_t whole_groups);
  void put_back_group_if_unneeded(std::size_t index);
  bool eases_node(const Pod& victim) const;
  bool rules_allow();
  void put_back_unneeded();
  void put_all_back() { put_back_from(0, 0); }
  BudgetTracker tracker_with_picks() const;

  PickContext& context_;
  Trial& trial_;
  const Pod& pod_;
  const Node& node_;
  NodeSearch search_;
  bool minds_other_pods_;
  Shortages shortages_;
  bool is_over_guarantee_ = false;
  std::vector<Pod*> picks_;
  std::vector<WholePick> whole_picks_;
};

}  // namespace alicorn::engine
