#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "codec/decode.h"
#include "model/facts.h"
#include "model/source.h"

namespace alicorn::codec {

// How Kubernetes names one source of facts.
struct Kind {
  Source source;
  std::string_view name;
  std::string_view plural;
  std::string_view group;
  std::string_view version = "v1";
  std::string_view field_selector;
  bool optional = false;  // Scheduling goes on where it is forbidden or not served.
};

inline constexpr auto kKinds = std::to_array<Kind>({
    {Source::Namespaces, "Namespace", "namespaces"},
    {Source::Nodes, "Node", "nodes"},
    {Source::Pods, "Pod", "pods", "", "v1", "status.phase!=Succeeded,status.phase!=Failed"},
    {Source::SparkJobs, "SparkApplication", "sparkapplications", "sparkoperator.k8s.io", "v1beta2", "", true},
    {Source::PriorityClasses, "PriorityClass", "priorityclasses", "scheduling.k8s.io", "v1", "", true},
    {Source::DisruptionBudgets, "PodDisruptionBudget", "poddisruptionbudgets", "policy", "v1", "", true},
    {Source::Claims, "PersistentVolumeClaim", "persistentvolumeclaims"},
    {Source::Volumes, "PersistentVolume", "persistentvolumes"},
    {Source::StorageClasses, "StorageClass", "storageclasses", "storage.k8s.io"},
    {Source::CsiNodes, "CSINode", "csinodes", "storage.k8s.io"},
    {Source::CsiDrivers, "CSIDriver", "csidrivers", "storage.k8s.io"},
    {Source::StorageCapacities, "CSIStorageCapacity", "csistoragecapacities", "storage.k8s.io"},
    {Source::Attachments, "VolumeAttachment", "volumeattachments", "storage.k8s.io"},
});
static_assert(kKinds.size() == kSources.size());

// Null for a kind that the engine does not hear of.
const Kind* kind_named(std::string_view name);

// Unset if the object means nothing to the engine.
std::optional<Fact> decode_seen(Source source, const simdjson::dom::element& object, const PodOptions& options);
Fact decode_deleted(Source source, const simdjson::dom::element& object);

}  // namespace alicorn::codec
