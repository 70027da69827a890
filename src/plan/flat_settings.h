#pragma once

#include <map>
#include <string>

#include "config/configuration.h"

// A configuration as names and values that can be compared one by one. What is not set is left out.
namespace alicorn::plan {

using FlatSettings = std::map<std::string, std::string>;

// Flattens the default partition's settings, and the service's settings that affect scheduling.
FlatSettings flat_settings(const Configuration& configuration);
// Flattens a queue's settings, without those of the queues below it.
FlatSettings flat_settings(const QueueConfig& queue);
// Flattens the settings that a child queue inherits unless it sets its own.
FlatSettings inherited_settings(const QueueConfig& parent);

}  // namespace alicorn::plan
