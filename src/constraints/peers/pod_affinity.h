#pragma once

#include "constraints/rule.h"

namespace alicorn::constraints {

// Required inter-pod affinity and anti-affinity: the pod's own, and that of placed pods against it.
NodeCheck prepare_pod_affinity(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

// A pod that waits for its victims keeps others away, but may never come. So a pod that is to start must also meet its
// affinity without any such pod.
NodeCheck prepare_affinity_without_preemptors(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

// Whether one of the pod's own terms refuses all these nodes. It looks at no single node.
bool closes_all_nodes(const Candidate& pod, const NodeSet& nodes, PodLabelIndex& pod_labels);

}  // namespace alicorn::constraints
