#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "model/pod_labels.h"

// The parts that pods play in their jobs, as the operators of those jobs label them.
namespace alicorn {

// The labels are a StringMap or a PodLabels.
bool has_label(const auto& labels, std::string_view key, std::string_view value) {
  const std::string* found = find_value(labels, key);
  return found != nullptr && *found == value;
}

// A driver, head, master or launcher: the job cannot do without it.
bool is_leader(const auto& labels) {
  constexpr auto kLeaderLabels = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"spark-role", "driver"},
      {"ray.io/node-type", "head"},
      {"training.kubeflow.org/job-role", "master"},
      {"training.kubeflow.org/job-role", "launcher"},
      {"jobset.sigs.k8s.io/replicatedjob-name", "launcher"},
      {"leaderworkerset.sigs.k8s.io/worker-index", "0"},
  });
  return std::ranges::any_of(kLeaderLabels,
                             [&](const auto& label) { return has_label(labels, label.first, label.second); });
}

inline bool is_spark_executor(const PodLabels& labels) { return has_label(labels, "spark-role", "executor"); }

}  // namespace alicorn
