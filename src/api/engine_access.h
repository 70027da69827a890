#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/outage.h"
#include "api/view_source.h"
#include "model/explanation.h"
#include "usage/reading.h"

namespace alicorn::api {

// What routes may ask the engine, on several threads at once. While the scheduler stops, each answer is empty.
struct EngineAccess {
  ViewSource view;
  std::function<std::optional<PodExplanation>(const std::string& namespace_name, const std::string& name)> explain_pod;
  std::function<std::optional<ApplicationExplanation>(const std::string& id)> explain_application;
  std::function<std::optional<std::vector<std::string>>()> audit;
  ViewSource recent_view;  // The view may be slightly stale, and costs nothing while it is shared.
  std::function<usage::Reading()> usage;
  // Set while no news of the cluster reaches the engine.
  std::function<std::optional<Outage>()> outage = [] { return std::optional<Outage>(); };
};

}  // namespace alicorn::api
