#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/planning/gang_search/gang_trial.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "model/explanation.h"

namespace alicorn::engine {

// Finds a node for every member of a gang, in the domains that they ask for. The placements stay in the trial.
class GangSearch {
 public:
  GangSearch(const Unit& gang, NodeIndex& index, Trial& trial, GangGoal goal = {})
      : gang_(gang), index_(index), placed_(trial, std::move(goal)) {}

  bool run();
  const std::vector<Placement>& placements() const { return placed_.placements(); }

  // These two show how far a gang gets that does not fit. The first has no regard for topology, and returns the pods of
  // which some found no node.
  const PodSet* run_first_attempt();
  std::optional<DomainInTheWay> closest_domain();

 private:
  std::vector<Node*> nodes_with_room() const;

  const Unit& gang_;
  NodeIndex& index_;
  GangTrial placed_;
};

// For placements that were chosen earlier: labels may have changed since, and other members may have started.
bool still_meets_topology(const Unit& unit, const Nomination& nomination, const NodeIndex& index);

}  // namespace alicorn::engine
