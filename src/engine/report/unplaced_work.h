#pragma once

#include <cstdint>
#include <vector>

#include "engine/queueing/backlog.h"

namespace alicorn::engine {

// Equal units of one application that have yet to be placed.
struct UnplacedUnits {
  const PodSet* pod_set = nullptr;  // Of a gang, the first of several.
  Resources size;                   // Of each unit.
  Resources quota_size;
  std::int64_t count = 1;
  std::int64_t pods_each = 1;
  std::int32_t priority = 0;
};

// What an application's waiting pods will add to its quotas, in the order in which they are placed. A member that takes
// over a placeholder adds nothing, and neither does a pod that is charged already while it waits for its victims.
std::vector<UnplacedUnits> unplaced_work_of(const Application& application, const Backlog& backlog);

}  // namespace alicorn::engine
