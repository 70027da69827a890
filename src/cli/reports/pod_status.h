#pragma once

#include <string>
#include <vector>

#include "cli/reports/json.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

// Whether the pod is for our scheduler, and is neither bound nor ended.
bool awaits_our_scheduler(const Json& pod);

// Explains a pod from its status and events alone, as `explain -o json` prints it. `note` says why the scheduler did
// not answer.
Json explanation_from_kubernetes(const Json& pod, const std::vector<Json>& events, const std::string& note);
std::string kubernetes_report(const Json& explanation, const Style& style);

}  // namespace alicorn::cli
