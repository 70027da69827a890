#pragma once

#include "model/peer_rules.h"
#include "model/pod.h"
#include "workload/json.h"

namespace alicorn::workload {

// One that is absent matches nothing.
LabelSelector label_selector_of(Json selector);

// `pod` has its metadata. Of another scheduler's pod, only the rules that bind ours are read.
PeerRulesSpec peer_rules_of(Json pod_spec, const PodSpec& pod);

}  // namespace alicorn::workload
