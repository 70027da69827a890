#pragma once

#include "json/json.h"
#include "model/peer_rules.h"
#include "model/pod.h"

namespace alicorn::codec {

// A selector that is absent matches nothing.
LabelSelector label_selector_of(Json selector);

// `pod` must have its metadata. For another scheduler's pod, only the rules that restrict our pods are read.
PeerRulesSpec peer_rules_of(Json pod_spec, const PodSpec& pod);

}  // namespace alicorn::codec
