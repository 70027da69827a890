#pragma once

#include <vector>

#include "config/configuration.h"
#include "model/change_plan.h"
#include "model/view.h"

// What differs between two configurations in meaning, however their files are spelt and ordered.
namespace alicorn::plan {

std::vector<SettingChange> changed_settings(const Configuration& before, const Configuration& after);

// `after` is a full view, just after the change. An inherited setting is listed only for the queue that sets it.
std::vector<QueueChange> changed_queues(const Configuration& before, const ClusterView& after);

}  // namespace alicorn::plan
