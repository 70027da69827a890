#pragma once

#include <vector>

#include "model/change_plan.h"
#include "model/view.h"

namespace alicorn::plan {

// Returns every limit that a queue, a user or a group exceeds in a full view, sorted.
std::vector<Excess> excesses_in(const ClusterView& view);

}  // namespace alicorn::plan
