#pragma once

#include "constraints/rule.h"

namespace alicorn::constraints {

// Required inter-pod affinity and anti-affinity: the pod's own, and that of placed pods against it.
NodeCheck prepare_pod_affinity(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

}  // namespace alicorn::constraints
