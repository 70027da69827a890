#pragma once

#include <memory>

#include "config/configuration.h"
#include "model/change_plan.h"
#include "model/snapshot.h"

namespace alicorn::plan {

// Runs the near future twice as a dry run, with and without the change, and keeps what differs.
ChangePlan make_plan(const Snapshot& snapshot, const std::shared_ptr<const Configuration>& proposed);

}  // namespace alicorn::plan
