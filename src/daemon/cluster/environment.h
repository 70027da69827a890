#pragma once

#include "config/configuration.h"

namespace alicorn::cluster {

// Adds the settings that come from this process's environment, and not from the ConfigMaps.
Configuration with_environment(Configuration configuration);

}  // namespace alicorn::cluster
