#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Whether the pod is for our scheduler, and is neither bound nor ended.
bool awaits_our_scheduler(Json pod);

// What a pod's status and events say, for when the scheduler does not answer.
struct KubernetesExplanation {
  struct Event {
    std::string reason;
    Instant time;
    std::string message;
  };

  std::string namespace_name;
  std::string name;
  std::string phase;
  std::string node;
  std::string summary;
  std::optional<Instant> summary_time;  // Set if the summary is from an event.
  std::vector<Event> events;
  std::string note;  // Why the scheduler did not answer.
};

KubernetesExplanation explanation_from_kubernetes(Json pod, const std::vector<Json>& events, const std::string& note);
std::string kubernetes_report(const KubernetesExplanation& explanation, const Style& style);
boost::json::object kubernetes_json(const KubernetesExplanation& explanation);

}  // namespace alicorn::cli
