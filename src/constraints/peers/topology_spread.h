#pragma once

#include "constraints/rule.h"

namespace alicorn::constraints {

// Topology spread constraints with DoNotSchedule.
// One for each constraint.
std::vector<DomainCounter> spread_counters(const std::vector<SpreadConstraint>& constraints, const NodeFilter& filter,
                                           PodLabelIndex& pod_labels);

// Those of a pod that has peer rules. It keeps them from now on.
const std::vector<DomainCounter>& watch_spread(const Candidate& pod, PodLabelIndex& pod_labels);

NodeCheck prepare_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

}  // namespace alicorn::constraints
