#pragma once

#include <utility>
#include <vector>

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
};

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
  VictimCost cost() const { return tracker_with_picks().cost(); }
  std::vector<Pod*> keep() { return std::exchange(picks_, {}); }

 private:
  Shortages shortages_in(Room room) const;
  bool has_room() const { return trial_.fits(*pod_.size, node_, Room::Soon); }
  bool may_take(const Pod& candidate) const;
  bool clear_node_from(const std::vector<Pod*>& candidates);
  bool take_those_in_the_way(const std::vector<Pod*>& candidates);
  bool take_if_harmless(Pod& victim);
  bool eases_node(const Pod& victim) const;
  bool rules_allow();
  void put_back_unneeded();
  void put_all_back();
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
};

}  // namespace alicorn::engine
