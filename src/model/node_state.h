#pragma once

#include <string>
#include <vector>

#include "base/resource_map.h"
#include "model/view.h"

namespace alicorn {

// The reasons, other than a lack of work, why a node may stand idle.
struct NodeState {
  bool not_ready = false;
  bool cordoned = false;
  // Extended resources such as GPUs that are unhealthy, or that pods hold although the node no longer offers them.
  ResourceMap lost;
  std::vector<std::string> conditions;  // Those that Kubernetes taints a node for, such as "DiskPressure".
  bool prefer_no_schedule = false;      // It has a taint with that effect.

  bool has_fault() const { return not_ready || !lost.empty() || !conditions.empty(); }
};

NodeState state_of(const NodeRow& node);

// The gravest first: "NotReady", "2 GPUs lost", "DiskPressure", "Cordoned", "PreferNoSchedule". Empty if all is well.
std::vector<std::string> describe(const NodeState& state);

}  // namespace alicorn
