#pragma once

#include <cstddef>
#include <vector>

#include "engine/planning/preemption/scope.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/search/node_index.h"
#include "engine/search/trial.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Picks the victims that let one pod onto one node: all that it needs and no more, or none. Each pick is removed from
// the trial, and is put back when the picker goes unless it has been kept.
class VictimPicker {
 public:
  // Without a reach, the pod requires the node, and only priorities limit it.
  VictimPicker(DisruptionBudgets& disruption_budgets, NodeIndex& index, Trial& trial, Pod& pod, Node& node,
               const PreemptionScope* scope);
  VictimPicker(const VictimPicker&) = delete;
  VictimPicker& operator=(const VictimPicker&) = delete;
  ~VictimPicker() { put_all_back(); }

  // Each returns whether it succeeded.
  bool clear_node();
  bool free_quota(const std::vector<Pod*>& allocations_in_victim_order);

  VictimCost cost() const;
  Nominate keep();

 private:
  bool may_take(const Pod& candidate) const;
  bool clear_node_from(const std::vector<Pod*>& candidates);
  bool take_those_in_the_way(const std::vector<Pod*>& candidates);
  bool take_if_harmless(Pod& victim);
  bool eases_node(const Pod& victim) const;
  bool rules_allow();
  void put_back_unneeded();
  void put_all_back();

  DisruptionBudgets& disruption_budgets_;
  NodeIndex& index_;
  Trial& trial_;
  Pod& pod_;
  const Shape& shape_;
  Node& node_;
  const PreemptionScope* scope_;
  bool minds_other_pods_ = false;
  bool minds_quota_ = false;
  std::vector<Pod*> picks_;
};

}  // namespace alicorn::engine
