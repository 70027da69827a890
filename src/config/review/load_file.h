#pragma once

#include <expected>
#include <string_view>
#include <vector>

#include "config/configuration.h"
#include "config/problems.h"

namespace alicorn {

// Returns the configuration that results from applying a file of any kind that review_file accepts. A queue file
// replaces the one in force, manifests replace the ConfigMaps that they name, and Helm values replace the defaults.
// `running` is null at start-up.
std::expected<LoadedConfiguration, std::vector<ConfigProblem>> load_file(std::string_view text, ConfigMaps maps = {},
                                                                         const Configuration* running = nullptr);

}  // namespace alicorn
