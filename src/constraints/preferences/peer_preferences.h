#pragma once

#include "constraints/preferences/placed_terms.h"
#include "constraints/preferences/scores.h"
#include "constraints/rule.h"

// The preferences that read where other pods are.
namespace alicorn::constraints {

// The pod's preferred affinity and anti-affinity, and that of the placed pods for it.
ScoreRule score_pod_affinity(const Candidate& pod, PodLabelIndex& pod_labels, PlacedTerms& placed, const Trial& trial);
ScoreRule score_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial);

}  // namespace alicorn::constraints
