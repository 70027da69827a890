#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/listed.h"
#include "constraints/volumes/grouped.h"
#include "model/source.h"
#include "model/storage.h"

namespace alicorn::constraints {

// The cluster's storage objects, and what has been promised to pods whose volumes are not bound yet.
class Storage {
 public:
  void seen(const StorageObject& object);
  void gone(Source source, const std::string& key);
  void list_started(Source source);
  void list_ended(Source source);

  // A pod on `node` has been given these. Later searches see that at once, before any write has landed.
  void promise(const std::vector<VolumeChoice>& choices, const std::string& node);
  void withdraw(const std::vector<VolumeChoice>& choices);

  std::uint64_t changes() const { return changes_; }

  const auto& claims() const { return claims_; }
  const auto& volumes() const { return volumes_; }
  const auto& classes() const { return classes_; }
  const auto& csi_nodes() const { return csi_nodes_; }
  const auto& drivers() const { return drivers_; }
  const auto& capacities() const { return capacities_; }
  const auto& attachments() const { return attachments_; }

  // These two also count the volumes that have been promised.
  const std::string& selected_node(const ClaimSpec& claim) const;
  std::vector<const VolumeSpec*> unreserved_volumes() const;
  // The claim that a volume has been promised to, and the reverse. Null if there is none.
  const std::string* promised_to(const std::string& volume) const;
  const VolumeSpec* promised_for(const ClaimSpec& claim) const;

 private:
  struct Promise {
    std::string volume;
    std::string node;
    int pods = 0;  // Several can share a claim.
  };

  static const std::string& claim_of(const VolumeSpec& volume) { return volume.claim; }
  static const std::string& class_of(const StorageCapacitySpec& capacity) { return capacity.storage_class; }
  static const std::string& node_of(const AttachmentSpec& attachment) { return attachment.node; }

  template <typename Visit>
  void with_kind(Source source, Visit visit);

  Listed<std::string, ClaimSpec> claims_;
  Grouped<VolumeSpec, claim_of> volumes_;
  Listed<std::string, StorageClassSpec> classes_;
  Listed<std::string, CsiNodeSpec> csi_nodes_;
  Listed<std::string, CsiDriverSpec> drivers_;
  Grouped<StorageCapacitySpec, class_of> capacities_;
  Grouped<AttachmentSpec, node_of> attachments_;
  absl::flat_hash_map<std::string, Promise> promises_;             // By claim.
  absl::flat_hash_map<std::string, std::string> promised_claims_;  // By volume.
  std::uint64_t changes_ = 1;
};

}  // namespace alicorn::constraints
