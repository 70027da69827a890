#pragma once

#include <vector>

#include "harness/laws/heard.h"
#include "model/view.h"

// The choice among the nodes that can take a pod, from nothing but the specs. Both get them in the policy's order.
namespace alicorn::test {

// Those that its soft preferences score highest.
std::vector<RowIndex> naively_preferred(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                                        const std::vector<RowIndex>& feasible);
// For a cluster whose GPUs are all whole, and are packed.
RowIndex naively_packed(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                        const std::vector<RowIndex>& feasible);

}  // namespace alicorn::test
