#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/check.h"
#include "codec/decode.h"
#include "codec/keys.h"
#include "codec/node_filter.h"
#include "codec/peer_rules.h"
#include "codec/pod_limits.h"
#include "codec/resources.h"
#include "codec/volumes.h"
#include "json/json.h"
#include "model/zone_labels.h"

namespace alicorn::codec {

namespace {

std::string key_in(Json metadata) {
  const std::string name = metadata["name"].string();
  return metadata["namespace"].text().empty() ? name : metadata["namespace"].string() + "/" + name;
}

Amount bytes_in(Json quantity) { return amount_of("storage", quantity).value_or(0); }

VolumeTraits traits_of(Json object, Json size) {
  const Json spec = object["spec"];
  const Json old_class = object["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
  VolumeTraits traits{.storage_class = (old_class ? old_class : spec["storageClassName"]).string(),
                      .attributes_class = spec["volumeAttributesClassName"].string(),
                      .block_device = spec["volumeMode"].text() == "Block",
                      .access_modes = spec["accessModes"].strings(),
                      .bytes = bytes_in(size)};
  std::ranges::sort(traits.access_modes);
  traits.access_modes.erase(std::ranges::unique(traits.access_modes).begin(), traits.access_modes.end());
  return traits;
}

ClaimSpec claim_of(Json object) {
  const Json metadata = object["metadata"];
  const Json spec = object["spec"];
  ClaimSpec claim{
      .uid = metadata["uid"].string(),
      .resource_version = metadata["resourceVersion"].string(),
      .deleting = metadata["deletionTimestamp"].is_text(),
      .lost = object["status"]["phase"].text() == "Lost",
      .wanted = traits_of(object, spec["resources"]["requests"]["storage"]),
      .volume_labels = spec["selector"] ? within_limits(label_selector_of(spec["selector"])) : LabelSelector(),
      .volume = spec["volumeName"].string(),
      .selected_node = metadata["annotations"][kSelectedNodeKey].string()};
  claim.bound = !claim.volume.empty() && metadata["annotations"]["pv.kubernetes.io/bind-completed"];
  for (const Json owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].is_true()) claim.owner_uid = owner["uid"].text();
  }
  return claim;
}

// A node is in the zone and the region that its beta labels name or, if it lacks those, its current ones. So a term
// that reads a beta label becomes two: one for nodes with that label, and one for nodes without.
void accept_current_zone_labels(std::vector<NodeSelectorTerm>& terms) {
  for (const auto& [beta_key, current_key] : {kBetaZone, kBetaRegion}) {
    std::vector<NodeSelectorTerm> for_current_labels;
    for (NodeSelectorTerm& term : terms) {
      if (std::ranges::count(term.labels, beta_key, &Requirement::key) == 0) continue;
      std::vector<Requirement>& renamed = for_current_labels.emplace_back(term).labels;
      for (Requirement& requirement : renamed) {
        if (requirement.key == beta_key) requirement.key = current_key;
      }
      renamed.push_back({.key = std::string(beta_key), .op = Operator::DoesNotExist});
      term.labels.push_back({.key = std::string(beta_key), .op = Operator::Exists});
    }
    terms.insert(terms.end(), for_current_labels.begin(), for_current_labels.end());
  }
}

VolumeSpec volume_of(Json object) {
  const Json metadata = object["metadata"];
  const Json spec = object["spec"];
  VolumeSpec volume{.resource_version = metadata["resourceVersion"].string(),
                    .labels = metadata["labels"].string_map(),
                    .available = object["status"]["phase"].text() == "Available",
                    .deleting = metadata["deletionTimestamp"].is_text(),
                    .offered = traits_of(object, spec["capacity"]["storage"]),
                    .node_affinity = terms_of(spec["nodeAffinity"]["required"]),
                    .csi = migrated_volume(spec)};
  // Kubernetes renames the keys of in-tree volumes alone. The kubelet would refuse to mount any other volume on a node
  // that lacks the beta label.
  if (volume.csi && volume.node_affinity) accept_current_zone_labels(*volume.node_affinity);
  if (const Json csi = spec["csi"])
    volume.csi = {.driver = csi["driver"].string(), .handle = csi["volumeHandle"].string()};
  if (const Json claim = spec["claimRef"]) {
    volume.claim = claim["namespace"].string() + "/" + claim["name"].string();
    volume.claim_uid = claim["uid"].text();
  }
  return volume;
}

StorageClassSpec storage_class_of(Json object) {
  const std::string_view provisioner = object["provisioner"].text();
  StorageClassSpec storage_class{.waits_for_pod = object["volumeBindingMode"].text() == "WaitForFirstConsumer"};
  if (provisioner != "kubernetes.io/no-provisioner") storage_class.driver = migrated_driver(provisioner);
  for (const Json topology : object["allowedTopologies"].items()) {
    if (!storage_class.allowed_topologies) storage_class.allowed_topologies.emplace();
    NodeSelectorTerm& term = storage_class.allowed_topologies->emplace_back();
    for (const Json entry : topology["matchLabelExpressions"].items()) {
      term.labels.push_back({.key = entry["key"].string(), .values = entry["values"].strings()});
    }
  }
  return storage_class;
}

CsiNodeSpec csi_node_of(Json object) {
  CsiNodeSpec node;
  for (const Json driver : object["spec"]["drivers"].items()) {
    if (const Json count = driver["allocatable"]["count"])
      node.attach_limits[driver["name"].string()] = count.integer();
  }
  return node;
}

StorageCapacitySpec storage_capacity_of(Json object) {
  const Json size = object["maximumVolumeSize"] ? object["maximumVolumeSize"] : object["capacity"];
  return {.storage_class = object["storageClassName"].string(),
          .nodes = label_selector_of(object["nodeTopology"]),
          .largest_volume = size ? bytes_in(size) : -1};
}

}  // namespace

StorageObject decode_storage(Source source, const simdjson::dom::element& element) {
  const Json object(element);
  const Json spec = object["spec"];
  const auto keyed = [&]<typename Spec>(Spec decoded) -> StorageObject {
    decoded.key = key_in(object["metadata"]);
    return std::make_shared<const Spec>(std::move(decoded));
  };
  switch (source) {
    case Source::Claims: return keyed(claim_of(object));
    case Source::Volumes: return keyed(volume_of(object));
    case Source::StorageClasses: return keyed(storage_class_of(object));
    case Source::CsiNodes: return keyed(csi_node_of(object));
    case Source::CsiDrivers: return keyed(CsiDriverSpec{.reports_capacity = spec["storageCapacity"].is_true()});
    case Source::StorageCapacities: return keyed(storage_capacity_of(object));
    default:
      check(source == Source::Attachments, "the source is one of storage");
      return keyed(
          AttachmentSpec{.node = spec["nodeName"].string(), .volume = spec["source"]["persistentVolumeName"].string()});
  }
}

StorageGone decode_deleted_storage(Source source, const simdjson::dom::element& element) {
  return {.source = source, .key = key_in(Json(element)["metadata"])};
}

}  // namespace alicorn::codec
