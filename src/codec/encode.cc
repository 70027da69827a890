#include "codec/encode.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstddef>
#include <limits>
#include <utility>

#include "base/cut_text.h"
#include "base/object_key.h"
#include "codec/api_write.h"
#include "codec/keys.h"
#include "codec/text.h"

namespace alicorn::codec {
namespace {

namespace json = boost::json;

// What the API server accepts, in bytes.
constexpr std::size_t kLongestName = 253;
constexpr std::size_t kLongestInstance = 128;
constexpr std::size_t kLongestNote = 1024;

constexpr const char* kToTheSecond = "%Y-%m-%dT%H:%M:%SZ";
constexpr const char* kToTheMicrosecond = "%Y-%m-%dT%H:%M:%E6SZ";
constexpr const char* kExactly = "%Y-%m-%dT%H:%M:%E*SZ";

std::string timestamp(Instant instant, const char* format) {
  return absl::FormatTime(format, absl::FromUnixNanos(instant.time_since_epoch().count()), absl::UTCTimeZone());
}

json::object status_with(json::object condition) {
  json::object status;
  status["conditions"].emplace_array().emplace_back(std::move(condition));
  return status;
}

// A strategic patch merges conditions by type, where a plain one would replace them all.
ApiWrite patch_status(const PodSpec& pod, json::object preconditions, json::object status) {
  const json::object body = {{"metadata", std::move(preconditions)}, {"status", std::move(status)}};
  return {.method = "PATCH",
          .path = pod_path(pod) + "/status",
          .content_type = "application/strategic-merge-patch+json",
          .body = json::serialize(body)};
}

std::string event_name(const PostEvent& event, std::uint64_t serial) {
  const auto nanoseconds = static_cast<std::uint64_t>(event.at.time_since_epoch().count());
  const std::string suffix = fmt::format(".{:x}-{:x}", nanoseconds, serial);
  const std::string_view start = cut_to(event.regarding.name, kLongestName - suffix.size());
  // Each part of a DNS name ends in a letter or a digit.
  return fmt::format("{}{}", start.substr(0, start.find_last_not_of(".-") + 1), suffix);
}

}  // namespace

ApiWrite encode(const Bind& bind) {
  const PodSpec& pod = *bind.pod;
  json::object metadata = {{"namespace", pod.namespace_name}, {"name", pod.name}, {"uid", pod.uid}};
  // The API server copies these to the pod. It removes none, so one that came with a copied manifest is blanked.
  json::object annotations;
  const auto annotate = [&](std::string_view key, std::optional<Instant> wanted, std::optional<Instant> present) {
    if (wanted || present) annotations[key] = wanted ? timestamp(*wanted, kExactly) : "";
  };
  annotate(kPlaceholderUsedKey, bind.took_over, pod.membership->took_over);
  annotate(kBorrowedUntilKey, bind.borrowed_until, pod.membership->borrowed_until);
  if (!annotations.empty()) metadata["annotations"] = std::move(annotations);
  return post(pod_path(pod) + "/binding", {{"apiVersion", "v1"},
                                           {"kind", "Binding"},
                                           {"metadata", std::move(metadata)},
                                           {"target", {{"kind", "Node"}, {"name", bind.node}}}});
}

// The kubelet keeps changing a running pod's status, so any version will do.
ApiWrite encode(const MarkVictim& mark) {
  json::object this_pod;
  this_pod["uid"] = mark.pod->uid;
  return patch_status(*mark.pod, std::move(this_pod),
                      status_with({{"type", "DisruptionTarget"},
                                   {"status", "True"},
                                   {"reason", "PreemptionByScheduler"},
                                   {"message", mark.message},
                                   {"lastTransitionTime", timestamp(mark.now, kToTheSecond)}}));
}

ApiWrite encode(const DeletePod& deletion) {
  json::object options = options_to_delete(deletion.pod->uid);
  if (deletion.grace_period)
    options["gracePeriodSeconds"] = std::chrono::ceil<std::chrono::seconds>(*deletion.grace_period).count();
  return delete_with(pod_path(*deletion.pod), options);
}

ApiWrite encode(const SetWaitingCondition& update) {
  json::object condition = {{"type", "PodScheduled"},
                            {"status", "False"},
                            {"reason", update.condition.reason},
                            {"message", update.condition.message}};
  // A new reason for waiting is no transition.
  if (update.pod->waiting->reason.empty()) condition["lastTransitionTime"] = timestamp(update.now, kToTheSecond);
  json::object status = status_with(std::move(condition));
  if (const std::string& node = update.condition.nominated_node; node != update.pod->waiting->nominated_node) {
    status["nominatedNodeName"] = node.empty() ? json::value() : json::value(node);
  }
  return patch_status(*update.pod, this_version_of(*update.pod), std::move(status));
}

ApiWrite encode(const FailPod& failure) {
  return patch_status(*failure.pod, this_version_of(*failure.pod),
                      {{"phase", "Failed"}, {"reason", failure.reason}, {"message", failure.message}});
}

ApiWrite encode(const ReserveVolume& reservation) {
  const json::object claim = {{"apiVersion", "v1"},
                              {"kind", "PersistentVolumeClaim"},
                              {"namespace", namespace_in(reservation.claim->key)},
                              {"name", name_in(reservation.claim->key)},
                              {"uid", reservation.claim->uid}};
  json::object metadata = {{"resourceVersion", reservation.volume->resource_version}};
  metadata["annotations"].emplace_object()["pv.kubernetes.io/bound-by-controller"] = "yes";
  json::object spec;
  spec["claimRef"] = claim;
  return merge_patch("/api/v1/persistentvolumes/" + reservation.volume->key, {{"metadata", metadata}, {"spec", spec}});
}

ApiWrite encode(const SelectNode& selection) {
  const std::string& key = selection.claim->key;
  json::object body;
  json::object& metadata = body["metadata"].emplace_object();
  metadata["resourceVersion"] = selection.claim->resource_version;
  metadata["annotations"].emplace_object()[kSelectedNodeKey] = selection.node;
  return merge_patch(fmt::format("/api/v1/namespaces/{}/persistentvolumeclaims/{}", namespace_in(key), name_in(key)),
                     body);
}

// Volcano's CRD has no status subresource.
ApiWrite encode(const SetGroupPhase& update) {
  const PodGroupKey& key = update.group->key;
  json::object body;
  body["metadata"].emplace_object()["uid"] = update.group->uid;
  body["status"].emplace_object()["phase"] = update.phase;
  return merge_patch(
      fmt::format("/apis/scheduling.volcano.sh/v1beta1/namespaces/{}/podgroups/{}", key.namespace_name, key.name),
      body);
}

ApiWrite encode(const PostEvent& event, const EventDelivery& delivery) {
  const ObjectReference& about = event.regarding;
  // The API server takes events about objects outside any namespace only in "default" and "kube-system".
  const std::string_view home = about.namespace_name.empty() ? std::string_view("default") : about.namespace_name;
  const std::string time = timestamp(event.at, kToTheMicrosecond);
  const std::string instance = fmt::format("{}-{}", kSchedulerName, delivery.instance);
  json::object body = {
      {"apiVersion", "events.k8s.io/v1"},
      {"kind", "Event"},
      {"metadata", {{"namespace", home}, {"name", event_name(event, delivery.serial)}}},
      {"regarding",
       {{"apiVersion", "v1"},
        {"kind", about.kind},
        {"namespace", about.namespace_name},
        {"name", about.name},
        {"uid", about.uid}}},
      {"eventTime", time},
      {"type", event.type == EventType::Warning ? "Warning" : "Normal"},
      {"reason", event.reason},
      {"action", event.action.empty() ? event.reason : event.action},
      {"note", cut_to(event.note, kLongestNote)},
      {"reportingController", kSchedulerName},
      {"reportingInstance", cut_to(instance, kLongestInstance)},
  };
  if (delivery.count > 1) {
    const std::uint32_t count = std::min<std::uint32_t>(delivery.count, std::numeric_limits<std::int32_t>::max());
    body["series"] = {{"count", count}, {"lastObservedTime", time}};
  }
  return post(fmt::format("/apis/events.k8s.io/v1/namespaces/{}/events", home), body);
}

}  // namespace alicorn::codec
