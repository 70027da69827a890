
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/cut_text.h"
#include "base/gpu_resources.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/decoder_cache.h"
#include "codec/keys.h"
#include "codec/membership.h"
#include "codec/node_filter.h"
#include "codec/peer_rules.h"
#include "codec/pod_devices.h"
#include "codec/pod_ending.h"
#include "codec/pod_group_link.h"
#include "codec/pod_limits.h"
#include "codec/preferences.h"
#include "codec/resources.h"
#include "codec/topology_request.h"
#include "codec/volumes.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

// Spark's driver replaces a failed executor, but only so many times.
bool gives_up(std::string_view kind, const PodSpec& pod) {
  return kind == "Job" || kind == "SparkApplication" || (kind == "Pod" && pod.labels.find(kSparkAppIdKey) != nullptr);
}

OwnerKind owner_kind(Json references, const PodSpec& pod) {
  OwnerKind found = OwnerKind::Other;
  for (const Json reference : references.items()) {
    const std::string_view kind = reference["kind"].text();
    // These two tie a pod to its node, whoever else owns it.
    if (kind == "DaemonSet") return OwnerKind::DaemonSet;
    if (kind == "Node") return OwnerKind::Node;
    const bool controls = reference["controller"].is_true() || kind == "ReplicaSet" || kind == "StatefulSet";
    if (controls && !gives_up(kind, pod)) found = OwnerKind::Controller;
  }
  return found;
}

void read_pod_metadata(Json metadata, PodSpec& pod) {
  pod.uid = metadata["uid"].text();
  pod.namespace_name = metadata["namespace"].text();
  pod.name = metadata["name"].text();
  pod.resource_version = metadata["resourceVersion"].text();
  pod.created = metadata["creationTimestamp"].instant().value_or(Instant());
  pod.labels = metadata["labels"].string_map();
  pod.owner = owner_kind(metadata["ownerReferences"], pod);
}

void read_deletion(Json metadata, Json spec, PodSpec& pod) {
  const Json deadline = metadata["deletionTimestamp"];
  pod.deleting = deadline.is_text();
  const Json granted = pod.deleting ? metadata["deletionGracePeriodSeconds"] : Json();
  const Json grace = granted.is_integer() ? granted : spec["terminationGracePeriodSeconds"];
  if (grace.is_integer()) pod.grace_period = bounded_seconds(grace.integer());
  if (!pod.deleting) return;
  // A grace period that had to be cut leaves no usable deadline.
  const bool usable = grace.integer() <= std::chrono::floor<std::chrono::seconds>(pod.grace_period).count();
  pod.deleted_at =
      std::max(pod.created, usable ? deadline.instant().value_or(Instant()) - pod.grace_period : Instant());
}

void read_preemption_terms(Json annotations, Json spec, PodSpec& pod) {
  pod.priority_class = spec["priorityClassName"].string();
  pod.may_preempt = spec["preemptionPolicy"].text() != "Never";
  const std::string_view wish = annotations[kAllowPreemptionKey].text();
  if (wish == "true" || wish == "false") pod.allows_preemption = wish == "true";
}

void read_scheduled_condition(Json status, PodSpec& pod) {
  pod.bound_at = pod.created;
  for (const Json condition : status["conditions"].items()) {
    if (condition["type"].text() != "PodScheduled") continue;
    const std::string_view state = condition["status"].text();
    if (state == "True") pod.bound_at = condition["lastTransitionTime"].instant().value_or(pod.created);
    if (state == "False") {
      pod.waiting =
          WaitingCondition{.reason = std::string(cut_to(condition["reason"].text(), limits::kNameBytes)),
                           .message = std::string(cut_to(condition["message"].text(), limits::kMessageBytes))};
    }
    return;
  }
}

std::string what_is_unsupported(Json spec, LimitCheck& check) {
  for (const std::string_view field : {"schedulingGroup", "workloadRef"}) {
    if (!spec[field]) continue;
    return fmt::format(
        "The pod has spec.{}, and Alicorn does not read Kubernetes' own groups yet. Declare the gang with a PodGroup "
        "of "
        "scheduling.x-k8s.io instead, or use another schedulerName.",
        field);
  }
  return check.take_refusal();
}

void read_placement_needs(Json spec, PodSpec& pod) {
  // A binding is for good, and most updates are of bound pods. The packing of GPUs reads where their pods could run.
  const auto is_gpu = [](const auto& request) { return is_gpu_resource(request.first); };
  if (pod.node_name.empty() || spec["resourceClaims"] || std::ranges::any_of(*pod.requests, is_gpu))
    pod.node_filter = node_filter_of(spec);
  if (pod.node_name.empty()) {
    for (const Json gate : spec["schedulingGates"].items()) pod.gates.edit().push_back(gate["name"].string());
  }
  if (pod.owner == OwnerKind::DaemonSet) pod.node_filter.edit().required_node = pinned_node(spec);
}

// A pod that is deleted and then exits with 0 has not done its work.
Fact decode_succeeded_pod(const simdjson::dom::element& pod, bool may_have_group) {
  const Json metadata = Json(pod)["metadata"];
  const bool counts = may_have_group && !metadata["deletionTimestamp"];
  std::optional<PodGroupKey> group = counts ? group_named_in(metadata, metadata["namespace"].text()) : std::nullopt;
  if (!group) return decode_deleted_pod(pod);
  return MemberSucceeded{.uid = metadata["uid"].string(),
                         .group = std::make_shared<const PodGroupKey>(*std::move(group))};
}

void read_rank(Json annotations, PodSpec& pod) {
  if (!pod.membership->pod_group && pod.membership->task_group.empty()) return;
  pod.rank = rank_of(pod.labels.to_map(), [&](std::string_view key) { return annotations[key].text(); });
}

}  // namespace

PodOptions pod_options_for(const Settings& settings) {
  return {.generate_unique_app_id = settings.generate_unique_app_id,
          .scheduler_names = settings.scheduler_names,
          .reads_groups = settings.gangs,
          .sharing = std::make_shared<DecoderCache>()};
}

Fact decode_pod(const simdjson::dom::element& pod, const PodOptions& options) {
  const Json object(pod);
  const Json metadata = object["metadata"];
  const Json spec = object["spec"];
  const Json status = object["status"];

  const std::string_view phase = status["phase"].text();
  const bool ours = options.scheduler_names.contains(spec["schedulerName"].text());
  if (phase == "Succeeded") return decode_succeeded_pod(pod, ours && options.reads_groups);
  if (phase == "Failed") return decode_deleted_pod(pod);
  const std::string_view node_name = spec["nodeName"].text();
  const std::string_view nominated_node = node_name.empty() ? status["nominatedNodeName"].text() : "";
  if (!ours && node_name.empty() && nominated_node.empty()) return decode_deleted_pod(pod);

  PodSpec decoded;
  decoded.ours = ours;
  decoded.node_name = node_name;
  decoded.priority = static_cast<std::int32_t>(spec["priority"].integer());
  decoded.requests = pod_requests(spec, status);
  read_pod_metadata(metadata, decoded);
  read_deletion(metadata, spec, decoded);
  read_scheduled_condition(status, decoded);
  if (!nominated_node.empty()) decoded.waiting.edit().nominated_node = cut_to(nominated_node, limits::kNameBytes);
  decoded.restarts_always = spec["restartPolicy"].text() == "Always";
  decoded.peer_rules = peer_rules_of(spec, decoded);
  decoded.preferences = preferences_of(spec, decoded);
  decoded.volumes = volume_needs_of(spec, decoded);
  LimitCheck check;
  if (ours) {
    decoded.membership = membership_of(decoded, metadata, spec, options, check);
    read_rank(metadata["annotations"], decoded);
    read_preemption_terms(metadata["annotations"], spec, decoded);
    read_placement_needs(spec, decoded);
  }
  apply_limits(decoded, check);
  decoded.devices = pod_devices_of(spec, status, decoded, check);
  if (node_name.empty()) decoded.unsupported = what_is_unsupported(spec, check);
  return PodSeen{options.sharing ? options.sharing->parts.share(std::move(decoded))
                                 : std::make_shared<const PodSpec>(std::move(decoded))};
}

bool has_ended(const simdjson::dom::element& pod) {
  const std::string_view phase = Json(pod)["status"]["phase"].text();
  return phase == "Succeeded" || phase == "Failed";
}

PodGone decode_deleted_pod(const simdjson::dom::element& pod) {
  return {.uid = Json(pod)["metadata"]["uid"].string(), .ending = ending_of(Json(pod))};
}

}  // namespace alicorn::codec
