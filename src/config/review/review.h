#pragma once

#include <string_view>
#include <vector>

#include "config/configuration.h"
#include "config/problems.h"

namespace alicorn {

// Both lists are in line order.
struct Review {
  std::vector<ConfigProblem> errors;    // Why the scheduler would refuse the file.
  std::vector<ConfigProblem> warnings;  // What it would accept, but is surely not meant.
};

// Takes a queue file, manifests with the scheduler's ConfigMaps, or Helm values. Lines are those of `text`.
Review review_file(std::string_view text);

// The same for ConfigMaps that no file describes. No problem has a line, but its cause names the place.
Review review_config_maps(const ConfigMapData& defaults, const ConfigMapData& overrides);

}  // namespace alicorn
