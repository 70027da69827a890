#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/resource_map.h"
#include "model/peer_rules.h"
#include "model/source.h"
#include "model/volume_needs.h"

namespace alicorn {

// Each of these objects has a key: "namespace/name", or its name if it has no namespace.

// What a claim asks for, and what a volume offers.
struct VolumeTraits {
  std::string storage_class;
  std::string attributes_class;
  bool block_device = false;
  std::vector<std::string> access_modes;  // Sorted.
  Amount bytes = 0;
};

struct ClaimSpec {
  std::string key;
  std::string uid;
  std::string resource_version;
  std::string owner_uid;  // Of its controller.
  bool deleting = false;
  bool lost = false;
  VolumeTraits wanted;
  LabelSelector volume_labels;
  std::string volume;
  bool bound = false;  // The volume controller has completed the binding to `volume`.
  std::string selected_node;
};

struct VolumeSpec {
  std::string key;
  std::string resource_version;
  StringMap labels;
  bool available = false;  // In that phase, and not being deleted.
  bool deleting = false;
  VolumeTraits offered;
  std::optional<std::vector<NodeSelectorTerm>> node_affinity;
  std::optional<CsiVolume> csi;  // Also for a kind that Kubernetes has migrated to a CSI driver.
  std::string claim;             // The key in claimRef.
  std::string claim_uid;         // May be empty even so.
};

struct StorageClassSpec {
  std::string key;
  std::string driver;  // The provisioner, under its CSI name if it has been migrated. Empty if there is none.
  bool waits_for_pod = false;
  std::optional<std::vector<NodeSelectorTerm>> allowed_topologies;
};

struct CsiNodeSpec {
  std::string key;
  SortedMap<Amount> attach_limits;  // By driver.
};

struct CsiDriverSpec {
  std::string key;
  bool reports_capacity = false;
};

struct StorageCapacitySpec {
  std::string key;
  std::string storage_class;
  LabelSelector nodes;
  Amount largest_volume = -1;  // Negative if it is not known.
};

struct AttachmentSpec {
  std::string key;
  std::string node;
  std::string volume;
};

using StorageObject = std::variant<std::shared_ptr<const ClaimSpec>, std::shared_ptr<const VolumeSpec>,
                                   std::shared_ptr<const StorageClassSpec>, std::shared_ptr<const CsiNodeSpec>,
                                   std::shared_ptr<const CsiDriverSpec>, std::shared_ptr<const StorageCapacitySpec>,
                                   std::shared_ptr<const AttachmentSpec>>;

// The alternatives are in the order of their sources.
inline Source source_of(const StorageObject& object) {
  return static_cast<Source>(static_cast<std::size_t>(Source::Claims) + object.index());
}

inline const std::string& key_of(const StorageObject& object) {
  return std::visit([](const auto& spec) -> const std::string& { return spec->key; }, object);
}

}  // namespace alicorn
