#include "codec/kinds.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace alicorn::codec {
namespace {

using Element = simdjson::dom::element;

constexpr std::string_view kContainerPaths =
    "name restartPolicy restartPolicyRules.action resources.requests ports.hostPort ports.hostIP ports.protocol";
constexpr std::string_view kContainerStatusPaths = "name allocatedResources resources.requests";
constexpr std::string_view kAffinityPaths =
    "requiredDuringSchedulingIgnoredDuringExecution preferredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kDeviceNodePaths = "nodeName nodeSelector allNodes";
constexpr std::string_view kDeviceRequestPaths =
    "name deviceClassName selectors.cel.expression allocationMode count adminAccess tolerations capacity.requests";
constexpr std::string_view kMigratedDiskPaths =
    "awsElasticBlockStore.volumeID gcePersistentDisk.pdName gcePersistentDisk.readOnly azureDisk.diskURI "
    "cinder.volumeID portworxVolume.volumeID";
constexpr std::string_view kVolumeTraitPaths = "storageClassName volumeAttributesClassName volumeMode accessModes";

template <typename Seen, auto kDecode>
Fact seen_as(const Element& object, const PodOptions& /*options*/) {
  return Seen{std::make_shared<const decltype(kDecode(object))>(kDecode(object))};
}

template <auto kDecode>
Fact gone_as(const Element& object) {
  return kDecode(object);
}

template <typename Gone, auto kDecode>
Fact gone_from_namespace(const Element& object) {
  auto spec = kDecode(object);
  return Gone{.namespace_name = std::move(spec.namespace_name), .name = std::move(spec.name)};
}

template <Source kSource>
Kind storage_kind(std::string_view name, std::string_view plural, std::string_view group,
                  const std::vector<KeptPaths>& kept) {
  return {.source = kSource,
          .name = name,
          .plural = plural,
          .group = group,
          .decode_seen = [](const Element& object, const PodOptions&) -> Fact {
            return StorageSeen{decode_storage(kSource, object)};
          },
          .decode_deleted = [](const Element& object) -> Fact { return decode_deleted_storage(kSource, object); },
          .kept = kept};
}

template <Source kSource, auto kDecode>
Kind device_kind(std::string_view name, std::string_view plural, const std::vector<KeptPaths>& kept) {
  return {.source = kSource,
          .name = name,
          .plural = plural,
          .group = "resource.k8s.io",
          .optional = true,
          .decode_seen = seen_as<DeviceObjectSeen, kDecode>,
          .decode_deleted = [](const Element& object) -> Fact { return decode_deleted_device_object(kSource, object); },
          .kept = kept};
}

template <PodGroupApi kApi>
Kind pod_group_kind(Source source, std::string_view group, std::string_view version,
                    const std::vector<KeptPaths>& kept) {
  return {
      .source = source,
      .name = "PodGroup",
      .plural = "podgroups",
      .group = group,
      .version = version,
      .optional = true,
      .decode_seen = [](const Element& object, const PodOptions&) -> Fact {
        return PodGroupSeen{std::make_shared<const PodGroupSpec>(decode_pod_group(kApi, object))};
      },
      .decode_deleted = [](const Element& object) -> Fact { return PodGroupGone{decode_pod_group(kApi, object).key}; },
      .kept = kept};
}

}  // namespace

const std::vector<Kind>& watched_kinds() {
  static const std::vector<Kind> kinds = {
      {.source = Source::Namespaces,
       .name = "Namespace",
       .plural = "namespaces",
       .decode_seen = seen_as<NamespaceSeen, decode_namespace>,
       .decode_deleted = gone_as<decode_deleted_namespace>},
      {.source = Source::Nodes,
       .name = "Node",
       .plural = "nodes",
       .decode_seen = seen_as<NodeSeen, decode_node>,
       .decode_deleted = gone_as<decode_deleted_node>,
       .kept = {{"spec", "taints unschedulable"},
                {"status",
                 "allocatable capacity conditions.type conditions.status declaredFeatures nodeInfo.kubeletVersion"}}},
      // With no field selector: a watch reports a pod that stops matching as deleted, in its last version that matched,
      // which does not say how it ended.
      {.source = Source::Pods,
       .name = "Pod",
       .plural = "pods",
       .decode_seen = decode_pod,
       .decode_deleted = gone_as<decode_deleted_pod>,
       .kept =
           {{"spec",
             "schedulerName nodeName priority priorityClassName preemptionPolicy restartPolicy "
             "activeDeadlineSeconds terminationGracePeriodSeconds overhead resources.requests nodeSelector tolerations "
             "topologySpreadConstraints schedulingGates imagePullSecrets.name hostNetwork "
             "hostUsers schedulingGroup.- workloadRef.-"},
            {"spec.affinity.nodeAffinity", kAffinityPaths},
            {"spec.affinity.podAffinity", kAffinityPaths},
            {"spec.affinity.podAntiAffinity", kAffinityPaths},
            {"spec.resourceClaims", "name resourceClaimName resourceClaimTemplateName"},
            {"spec.containers", kContainerPaths},
            {"spec.initContainers", kContainerPaths},
            {"spec.volumes", kMigratedDiskPaths},
            {"spec.volumes",
             "name persistentVolumeClaim.claimName ephemeral.- iscsi.iqn iscsi.readOnly rbd.monitors rbd.pool "
             "rbd.image rbd.readOnly"},
            {"status",
             "phase nominatedNodeName resize allocatedResources resources.requests conditions.type "
             "conditions.status conditions.reason conditions.lastTransitionTime"},
            {"status.resourceClaimStatuses", "name resourceClaimName"},
            {"status.extendedResourceClaimStatus", "resourceClaimName"},
            {"status.containerStatuses", kContainerStatusPaths},
            {"status.initContainerStatuses", kContainerStatusPaths}}},
      {.source = Source::SparkJobs,
       .name = "SparkApplication",
       .plural = "sparkapplications",
       .group = "sparkoperator.k8s.io",
       .version = "v1beta2",
       .optional = true,
       .decode_seen = seen_as<SparkJobSeen, decode_spark_job>,
       .decode_deleted = gone_from_namespace<SparkJobGone, decode_spark_job>,
       .kept = {{"status", "sparkApplicationId applicationState.state"}}},
      {.source = Source::PriorityClasses,
       .name = "PriorityClass",
       .plural = "priorityclasses",
       .group = "scheduling.k8s.io",
       .optional = true,
       .decode_seen = seen_as<PriorityClassSeen, decode_priority_class>,
       .decode_deleted = [](const Element& object) -> Fact {
         return PriorityClassGone{decode_priority_class(object).name};
       }},
      {.source = Source::DisruptionBudgets,
       .name = "PodDisruptionBudget",
       .plural = "poddisruptionbudgets",
       .group = "policy",
       .optional = true,
       .decode_seen = seen_as<DisruptionBudgetSeen, decode_disruption_budget>,
       .decode_deleted = gone_from_namespace<DisruptionBudgetGone, decode_disruption_budget>,
       .kept = {{"", "spec.selector status.observedGeneration status.disruptionsAllowed"}}},
      pod_group_kind<PodGroupApi::Coscheduling>(Source::CoschedulingGroups, "scheduling.x-k8s.io", "v1alpha1",
                                                {{"spec", "minMember minResources"}}),
      pod_group_kind<PodGroupApi::Volcano>(
          Source::VolcanoGroups, "scheduling.volcano.sh", "v1beta1",
          {{"spec", "minMember minResources minTaskMember queue networkTopology subGroupPolicy"}, {"status", "phase"}}),
      {.source = Source::Jobs,
       .name = "Job",
       .plural = "jobs",
       .group = "batch",
       .optional = true,
       .decode_seen = [](const Element& object, const PodOptions&) { return decode_job(object); },
       .decode_deleted = gone_as<decode_deleted_job>,
       .kept = {{"spec", "activeDeadlineSeconds suspend parallelism completions template.metadata.labels"},
                {"status", "startTime succeeded conditions.type conditions.status"}}},
      // A config's opaque.parameters are not kept: they may hold secrets, and no placement depends on them.
      device_kind<Source::DeviceClasses, decode_device_class>(
          "DeviceClass", "deviceclasses",
          {{"spec", "selectors.cel.expression config.opaque.driver extendedResourceName"}}),
      device_kind<Source::ResourceSlices, decode_resource_slice>(
          "ResourceSlice", "resourceslices",
          {{"spec", "driver pool perDeviceNodeSelection sharedCounters"},
           {"spec", kDeviceNodePaths},
           {"spec.devices",
            "name attributes capacity consumesCounters taints allowMultipleAllocations bindsToNode bindingConditions "
            "bindingFailureConditions nodeAllocatableResourceMappings"},
           {"spec.devices", kDeviceNodePaths}}),
      device_kind<Source::ResourceClaims, decode_resource_claim>(
          "ResourceClaim", "resourceclaims",
          {{"metadata", "finalizers"},
           {"spec.devices", "requests.name constraints config.requests config.opaque.driver"},
           {"spec.devices.requests.exactly", kDeviceRequestPaths},
           {"spec.devices.requests.firstAvailable", kDeviceRequestPaths},
           {"status", "reservedFor allocation.nodeSelector"},
           {"status.allocation.devices.results",
            "request driver pool device adminAccess shareID consumedCapacity bindingConditions "
            "bindingFailureConditions"},
           {"status.devices", "driver pool device shareID conditions.type conditions.status"}}),
      storage_kind<Source::Claims>(
          "PersistentVolumeClaim", "persistentvolumeclaims", "",
          {{"", "spec.resources.requests spec.selector spec.volumeName status.phase"}, {"spec", kVolumeTraitPaths}}),
      storage_kind<Source::Volumes>(
          "PersistentVolume", "persistentvolumes", "",
          {{"", "spec.capacity spec.nodeAffinity spec.csi.driver spec.csi.volumeHandle status.phase"},
           {"spec.claimRef", "namespace name uid"},
           {"spec", kVolumeTraitPaths},
           {"spec", kMigratedDiskPaths}}),
      storage_kind<Source::StorageClasses>("StorageClass", "storageclasses", "storage.k8s.io",
                                           {{"", "provisioner volumeBindingMode allowedTopologies"}}),
      storage_kind<Source::CsiNodes>("CSINode", "csinodes", "storage.k8s.io", {{"spec.drivers", "name allocatable"}}),
      storage_kind<Source::CsiDrivers>("CSIDriver", "csidrivers", "storage.k8s.io", {{"spec", "storageCapacity"}}),
      storage_kind<Source::StorageCapacities>("CSIStorageCapacity", "csistoragecapacities", "storage.k8s.io",
                                              {{"", "storageClassName nodeTopology capacity maximumVolumeSize"}}),
      storage_kind<Source::Attachments>("VolumeAttachment", "volumeattachments", "storage.k8s.io",
                                        {{"spec", "nodeName source.persistentVolumeName"}}),
  };
  return kinds;
}

const Kind* kind_of(std::string_view name, std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  const std::string_view group = slash == std::string_view::npos ? "" : api_version.substr(0, slash);
  const auto found = std::ranges::find_if(
      watched_kinds(), [&](const Kind& kind) { return kind.name == name && (group.empty() || kind.group == group); });
  return found == watched_kinds().end() ? nullptr : &*found;
}

}  // namespace alicorn::codec
