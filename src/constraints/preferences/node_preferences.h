#pragma once

#include "constraints/devices/device_rule.h"
#include "constraints/preferences/scores.h"
#include "constraints/rule.h"

// The preferences that read only the node itself.
namespace alicorn::constraints {

ScoreRule score_soft_taints(const Candidate& pod, const NodeFilters& nodes);
ScoreRule score_node_affinity(const Candidate& pod, const NodeFilters& nodes);
// Earlier entries of firstAvailable are better.
ScoreRule score_device_alternatives(const Candidate& pod, const DeviceRule& devices, const Trial& trial);

}  // namespace alicorn::constraints
