#pragma once

#include <memory>
#include <vector>

#include "model/change_plan.h"
#include "model/snapshot.h"
#include "plan/application_ids.h"

namespace alicorn::plan {

// Lists the applications that an empty cluster would place differently under the two configurations, sorted by ID.
std::vector<PlacementChange> changed_placements(const Snapshot& snapshot,
                                                const std::shared_ptr<const Configuration>& proposed,
                                                const ApplicationIds& ids);

}  // namespace alicorn::plan
