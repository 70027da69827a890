#pragma once

#include "codec/json.h"
#include "model/peer_rules.h"
#include "model/pod.h"

namespace alicorn::codec {

// One that is absent matches nothing.
LabelSelector label_selector_of(Json selector);

// `pod` has its metadata. Of another scheduler's pod, only the rules that bind ours are read.
PeerRulesSpec peer_rules_of(Json pod_spec, const PodSpec& pod);

}  // namespace alicorn::codec
