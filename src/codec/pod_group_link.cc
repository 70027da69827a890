#include "codec/pod_group_link.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/keys.h"
#include "codec/text.h"
#include "config/plain_values.h"
#include "config/spelling.h"
#include "model/pod_roles.h"

namespace alicorn::codec {
namespace {

using Label = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kKubeflowRoleKey = "training.kubeflow.org/job-role";
constexpr Label kLeaderOfWorkers = {"leaderworkerset.sigs.k8s.io/worker-index", "0"};

Staging staging_of(const StringMap& labels, Json annotations) {
  const auto has = [&](const Label& label) { return label_value(labels, label.first) == label.second; };
  if ((annotations[kJobSetExclusiveKey] && has({"batch.kubernetes.io/job-completion-index", "0"})) ||
      (annotations[kLeaderWorkerExclusiveKey] && has(kLeaderOfWorkers))) {
    return Staging::ExclusiveLeader;
  }

  const bool is_mpi = has({"training.kubeflow.org/operator-name", "mpi-operator"});
  return is_mpi && has({kKubeflowRoleKey, "worker"}) ? Staging::MpiWorker : Staging::None;
}

std::int32_t total_count_of(Json annotations, LimitCheck& check) {
  const std::string_view text = annotations[kKueueTotalCountKey].text();
  if (const std::optional<std::int32_t> count = parse_decimal<std::int32_t>(trimmed(text)); count > 0) return *count;
  check.refuse(fmt::format("The annotation {} is {}. Set it to the number of pods in the group, or remove {}.",
                           kKueueTotalCountKey, text.empty() ? "missing" : excerpt(text), kKueueGroupKey));
  return 0;
}

}  // namespace

std::optional<PodGroupKey> group_named_in(Json metadata, std::string_view namespace_name) {
  const Json labels = metadata["labels"];
  const Json annotations = metadata["annotations"];
  const std::array links = {std::pair(PodGroupApi::Volcano, annotations[kVolcanoGroupKey].text()),
                            std::pair(PodGroupApi::Coscheduling, labels[kCoschedulingGroupKey].text()),
                            std::pair(PodGroupApi::Kueue, labels[kKueueGroupKey].text()),
                            std::pair(PodGroupApi::Kueue, annotations[kKueueGroupKey].text())};
  const auto* link = std::ranges::find_if(links, [](const auto& entry) { return !entry.second.empty(); });
  if (link == links.end()) return std::nullopt;
  if (!annotations[kTaskGroupsKey].text().empty() || !annotations[kTaskGroupNameKey].text().empty())
    return std::nullopt;
  return PodGroupKey{.api = link->first,
                     .namespace_name = std::string(namespace_name),
                     .name = std::string(cut_to(link->second, limits::kNameBytes))};
}

PodGroupLink link_of(PodGroupApi api, const StringMap& labels, Json annotations, LimitCheck& check) {
  const std::string_view task = check.cut(annotations[kVolcanoTaskKey].text(), limits::kNameBytes, "The pod's task");
  return {.api = api,
          .total_count = api == PodGroupApi::Kueue ? total_count_of(annotations, check) : 0,
          .role = std::string(task.empty() ? label_value(labels, kReplicatedJobKey) : task),
          .leads = is_leader(labels),
          // KubeRay never updates a PodGroup of this API.
          .may_shrink = api == PodGroupApi::Coscheduling && labels.contains("ray.io/cluster"),
          .staging = staging_of(labels, annotations),
          .jobs_in_set =
              parse_decimal<std::int32_t>(label_value(labels, "jobset.sigs.k8s.io/global-replicas")).value_or(0)};
}

}  // namespace alicorn::codec
