#pragma once

#include "base/sorted_map.h"
#include "model/peer_rules.h"
#include "model/pod_labels.h"

namespace alicorn::constraints {

bool matches(const LabelSelector& selector, const StringMap& labels);
bool matches(const LabelSelector& selector, const PodLabels& labels);

}  // namespace alicorn::constraints
