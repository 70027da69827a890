#pragma once

#include <string_view>
#include <vector>

#include "config/configuration.h"
#include "config/problems.h"

namespace alicorn {

// Both lists are in line order.
struct Review {
  std::vector<ConfigProblem> errors;    // Why the scheduler would refuse the file.
  std::vector<ConfigProblem> warnings;  // What the scheduler would accept, but is probably a mistake.
};

// Takes a queue file, manifests with the scheduler's ConfigMaps, or Helm values. Lines are those of `text`.
Review review_file(std::string_view text);

// Reviews ConfigMaps that no file describes. Problems have no line, so their cause names the place.
Review review_config_maps(const ConfigMapData& defaults, const ConfigMapData& overrides);

}  // namespace alicorn
