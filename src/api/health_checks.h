#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/view.h"

namespace alicorn::api {

struct HealthCheck {
  std::string_view name;
  std::string_view description;
  bool succeeded = true;
  std::string diagnosis;
};

// Runs YuniKorn's nine checks, in YuniKorn's order, on a full view and the lines of the engine's audit.
std::vector<HealthCheck> check_health(const ClusterView& view, const std::vector<std::string>& audit);

}  // namespace alicorn::api
