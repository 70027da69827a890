#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/laws/naive_rules.h"
#include "model/view.h"

namespace alicorn::test {

// The scheduler as the documentation describes it. For each decision it adds up all usage from the pods, sorts
// everything and scans every node. It reads settings and pods from the view, and none of the engine's totals.
// Returns its next placements, at most `limit`. It respects nominations and gangs, but decides nothing about them.
std::vector<std::string> naive_decisions(ClusterView view, const Heard& heard, std::size_t limit);

// "pod node", and then " claim=volume" for each volume that the pod awaits.
std::string spell_decision(const ClusterView& view, const PodRow& pod);

}  // namespace alicorn::test
