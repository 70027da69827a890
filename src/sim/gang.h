#pragma once

#include <memory>
#include <string_view>

#include "model/gang.h"
#include "sim/job.h"

namespace alicorn::sim {

constexpr std::string_view kDriverGroup = "driver";
constexpr std::string_view kWorkerGroup = "worker";

// Returns the task groups that the job's pods declare, or null if the job has no placeholders.
std::shared_ptr<const GangSpec> gang_of(const Job& job);

}  // namespace alicorn::sim
