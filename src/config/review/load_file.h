#pragma once

#include <expected>
#include <string_view>
#include <vector>

#include "config/configuration.h"
#include "config/problems.h"

namespace alicorn {

// The configuration that follows from applying a file that review_file takes. A queue file replaces the one in force,
// manifests replace the ConfigMaps that they name, and Helm values replace the defaults. `running` is null at start-up.
std::expected<LoadedConfiguration, std::vector<ConfigProblem>> load_file(std::string_view text, ConfigMaps maps = {},
                                                                         const Configuration* running = nullptr);

}  // namespace alicorn
