#pragma once

#include "constraints/rule.h"

namespace alicorn::constraints {

// Topology spread constraints with DoNotSchedule.
NodeCheck prepare_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

}  // namespace alicorn::constraints
