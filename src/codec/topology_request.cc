#include "codec/topology_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "codec/keys.h"
#include "codec/text.h"
#include "config/plain_values.h"
#include "config/spelling.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kRequiredKey = "kueue.x-k8s.io/podset-required-topology";
constexpr std::string_view kPreferredKey = "kueue.x-k8s.io/podset-preferred-topology";
constexpr std::string_view kSliceLevelKey = "kueue.x-k8s.io/podset-slice-required-topology";
constexpr std::string_view kSliceSizeKey = "kueue.x-k8s.io/podset-slice-size";
constexpr std::string_view kSliceLayersKey = "kueue.x-k8s.io/podset-slice-required-topology-constraints";
constexpr std::string_view kPodSetGroupKey = "kueue.x-k8s.io/podset-group-name";
constexpr std::string_view kIndexLabelKey = "kueue.x-k8s.io/pod-index-label";

struct RankLabels {
  std::string_view index;
  std::string_view job;
};

// Kubeflow's launcher is a Job's pod too, so the operators' own labels come before those of the workload.
constexpr std::array kRankLabels = {
    RankLabels{.index = "kueue.x-k8s.io/pod-group-pod-index"},
    RankLabels{.index = "training.kubeflow.org/replica-index"},
    RankLabels{.index = "leaderworkerset.sigs.k8s.io/worker-index"},
    RankLabels{.index = "ray.io/replica-host-index", .job = "ray.io/worker-group-replica-index"},
    RankLabels{.index = "volcano.sh/task-index"},
    RankLabels{.index = "batch.kubernetes.io/job-completion-index", .job = "jobset.sigs.k8s.io/job-index"},
    RankLabels{.index = "apps.kubernetes.io/pod-index"}};

using Slices = std::expected<std::vector<TopologySlice>, std::string>;

Slices slice_layers_of(std::string_view text) {
  const Json layers = Json::embedded(text);
  std::vector<TopologySlice> slices;
  bool is_valid = layers.is_array();
  for (const Json layer : layers.items()) {
    const TopologySlice slice{.label = layer["topology"].string(), .size = layer["size"].int32().value_or(0)};
    is_valid = is_valid && slices.size() < limits::kSliceLayers && is_label_key(slice.label) && slice.size > 0 &&
               (slices.empty() || slices.back().size % slice.size == 0);
    if (is_valid) slices.push_back(slice);
  }
  if (is_valid) return slices;
  return std::unexpected(fmt::format(
      R"(The annotation {} is not valid. Write up to {} layers such as [{{"topology": "rack", "size": 8}}], )"
      "each of a size that divides the one before.",
      kSliceLayersKey, limits::kSliceLayers));
}

Slices slices_of(AnnotationReader annotation) {
  if (const std::string_view layers = annotation(kSliceLayersKey); !layers.empty()) return slice_layers_of(layers);
  const std::string_view level = trimmed(annotation(kSliceLevelKey));
  if (level.empty()) return {};
  const std::string_view size = annotation(kSliceSizeKey);
  if (const std::optional<std::int32_t> count = parse_decimal<std::int32_t>(trimmed(size)); count > 0) {
    return std::vector{TopologySlice{.label = std::string(level), .size = *count}};
  }
  return std::unexpected(fmt::format("The annotation {} is {}. Set it to the number of pods in each slice of {}.",
                                     kSliceSizeKey, size.empty() ? "missing" : excerpt(size), kSliceLevelKey));
}

// As in Kueue, each replicated job and each of Ray's groups gets a domain of its own, unless a name joins them.
std::string pod_set_of(const StringMap& labels, AnnotationReader annotation) {
  if (const std::string_view name = annotation(kPodSetGroupKey); !name.empty()) {
    return fmt::format("/{}", name.substr(0, limits::kNameBytes));
  }
  const std::string_view job = label_value(labels, kReplicatedJobKey);
  return std::string(job.empty() ? label_value(labels, "ray.io/group") : job);
}

}  // namespace

std::expected<TopologyRequest, std::string> topology_request_of(const StringMap& labels, AnnotationReader annotation) {
  for (const std::string_view key : {kRequiredKey, kPreferredKey, kSliceLevelKey}) {
    const std::string_view level = trimmed(annotation(key));
    if (level.empty() || is_label_key(level)) continue;
    return std::unexpected(fmt::format("The annotation {} is {}, which no node label can be. Name one such as {}.", key,
                                       excerpt(level), "topology.kubernetes.io/zone"));
  }
  Slices slices = slices_of(annotation);
  if (!slices) return std::unexpected(std::move(slices.error()));
  TopologyRequest request{.required = {.label = std::string(trimmed(annotation(kRequiredKey)))},
                          .preferred = {.label = std::string(trimmed(annotation(kPreferredKey)))},
                          .slices = *std::move(slices)};
  if (request.is_set()) request.pod_set = pod_set_of(labels, annotation);
  return request;
}

MemberRank rank_of(const StringMap& labels, AnnotationReader annotation) {
  const auto number = [&](std::string_view key) {
    return std::max(parse_decimal<std::int32_t>(label_value(labels, key)).value_or(-1), -1);
  };
  if (const std::int32_t index = number(annotation(kIndexLabelKey)); index >= 0) return {.index = index};
  for (const auto& [index_key, job_key] : kRankLabels) {
    if (const std::int32_t index = number(index_key); index >= 0) {
      return {.job = std::max(number(job_key), 0), .index = index};
    }
  }
  return {};
}

}  // namespace alicorn::codec
