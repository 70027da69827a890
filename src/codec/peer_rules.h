#pragma once

#include "json/json.h"
#include "model/peer_rules.h"
#include "model/pod.h"

namespace alicorn::codec {

// A selector that is absent matches nothing.
LabelSelector label_selector_of(Json selector);

// For each of these, `pod` must have its metadata.
AffinityTerm affinity_term_of(Json term, const PodSpec& pod);
SpreadConstraint spread_constraint_of(Json entry, const PodSpec& pod);
// For another scheduler's pod, only the rules that restrict or attract our pods are read.
PeerRulesSpec peer_rules_of(Json pod_spec, const PodSpec& pod);

inline bool is_soft_spread(Json entry) { return entry["whenUnsatisfiable"].text() == "ScheduleAnyway"; }

}  // namespace alicorn::codec
