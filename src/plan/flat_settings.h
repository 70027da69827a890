#pragma once

#include <map>
#include <string>

#include "config/configuration.h"

// A configuration as names and values that can be compared one by one. What is not set is left out.
namespace alicorn::plan {

using FlatSettings = std::map<std::string, std::string>;

// Those of the default partition, and those of the service that bear on scheduling.
FlatSettings flat_settings(const Configuration& configuration);
// Without those of the queues below it.
FlatSettings flat_settings(const QueueConfig& queue);
// Those that a queue below it has, unless it sets its own.
FlatSettings settings_handed_down(const QueueConfig& parent);

}  // namespace alicorn::plan
