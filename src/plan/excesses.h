#pragma once

#include <vector>

#include "model/change_plan.h"
#include "model/view.h"

namespace alicorn::plan {

// Every limit that a queue, a user or a group is beyond in a full view. Sorted.
std::vector<Excess> excesses_in(const ClusterView& view);

}  // namespace alicorn::plan
