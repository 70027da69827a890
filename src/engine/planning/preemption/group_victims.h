#pragma once

#include <absl/container/node_hash_map.h>

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/planning/preemption/victim_order.h"
#include "engine/search/trial.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Members of pod groups as victims. One goes singly while its gang keeps its minimum, and otherwise takes the whole
// gang with it, since the rest would only idle.
class GroupVictims {
 public:
  struct Whole {
    std::vector<Pod*> members;
    VictimCost cost;
  };

  // It follows the trial as that changes. `may_take` says whether the preemptor has the right to a pod.
  GroupVictims(const State& state, const Trial& trial, std::function<bool(const Pod&)> may_take)
      : state_(state), trial_(trial), may_take_(std::move(may_take)) {}

  // Also true of a pod of no group.
  bool goes_singly(const Pod& victim) const;
  // Null if some member may not be taken.
  const Whole* whole(const Application& group);

  // Of candidates in their order for victims, moves those that would take a gang with them behind the others that have
  // not opted out, and the cheapest gangs first.
  void put_whole_groups_last(std::vector<Pod*>& candidates);

 private:
  std::optional<Whole> study(const Application& group) const;

  const State& state_;
  const Trial& trial_;
  std::function<bool(const Pod&)> may_take_;
  absl::node_hash_map<const Application*, std::optional<Whole>> studied_;
};

}  // namespace alicorn::engine
