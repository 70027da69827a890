#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/configuration.h"
#include "model/facts.h"

namespace simdjson::dom {
class element;
}

// Decodes Kubernetes objects into the model's values. Decoding cannot fail: a field that is absent or of the wrong type
// reads as empty, and a bad annotation becomes a warning. The results own their text, so the parser may be reused at
// once. A field that a decoder reads must be among the kept paths in kinds.cc, or snapshots will lack it.
namespace alicorn::codec {

struct DecoderCache;

struct PodOptions {
  bool generate_unique_app_id = false;
  SchedulerNames scheduler_names;
  bool reads_groups = true;
  std::shared_ptr<DecoderCache> sharing;  // May be null. It saves memory where many pods are kept.
};

// With a new cache.
PodOptions pod_options_for(const Settings& settings);

// Returns PodSeen; PodGone if the pod has ended, or is another scheduler's and is neither bound nor nominated; or
// MemberSucceeded.
Fact decode_pod(const simdjson::dom::element& pod, const PodOptions& options);
NodeSpec decode_node(const simdjson::dom::element& node);
NamespaceSpec decode_namespace(const simdjson::dom::element& name_space);
StorageObject decode_storage(Source source, const simdjson::dom::element& element);
DeviceClassSpec decode_device_class(const simdjson::dom::element& device_class);
ResourceSliceSpec decode_resource_slice(const simdjson::dom::element& slice);
ResourceClaimSpec decode_resource_claim(const simdjson::dom::element& claim);
SparkJobSpec decode_spark_job(const simdjson::dom::element& spark_application);
PriorityClassSpec decode_priority_class(const simdjson::dom::element& priority_class);
DisruptionBudgetSpec decode_disruption_budget(const simdjson::dom::element& budget);
PodGroupSpec decode_pod_group(PodGroupApi api, const simdjson::dom::element& pod_group);
// Returns JobSeen or JobGone.
Fact decode_job(const simdjson::dom::element& job);
ConfigMapData decode_config_map(const simdjson::dom::element& config_map);

// Returns the pod's name if it is a bound pod of YuniKorn's scheduler in that namespace.
std::optional<std::string> decode_yunikorn_scheduler(const simdjson::dom::element& pod,
                                                     std::string_view namespace_name);

bool has_ended(const simdjson::dom::element& pod);

// These decode the last state of an object that a watch reports as deleted.
PodGone decode_deleted_pod(const simdjson::dom::element& pod);
StorageGone decode_deleted_storage(Source source, const simdjson::dom::element& element);
DeviceObjectGone decode_deleted_device_object(Source source, const simdjson::dom::element& object);
JobGone decode_deleted_job(const simdjson::dom::element& job);
NodeGone decode_deleted_node(const simdjson::dom::element& node);
NamespaceGone decode_deleted_namespace(const simdjson::dom::element& name_space);

}  // namespace alicorn::codec
