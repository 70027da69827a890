#pragma once

#include <string>
#include <vector>

#include "engine/report/job_need.h"
#include "model/explanation.h"

// What would get a job past the limits of its queues, its user and its group, in sentences for its owner.
namespace alicorn::engine {

// Both also put what the job and those before it ask of `quota` into `limit`.
std::vector<std::string> remedies_for_slots(LimitInTheWay& limit, const QuotaUsage& quota, const Pod& pod,
                                            const JobNeed& need);
std::vector<std::string> remedies_for_quota(LimitInTheWay& limit, const QuotaUsage& quota, const ResourceName& resource,
                                            Pod& pod, const JobNeed& need);

}  // namespace alicorn::engine
