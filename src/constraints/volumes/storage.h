#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/listed.h"
#include "base/overloaded.h"
#include "constraints/volumes/by_node_label.h"
#include "constraints/volumes/grouped.h"
#include "model/source.h"
#include "model/storage.h"

namespace alicorn::constraints {

// For volumes and capacities. An amount stands for the first that has at least so many bytes.
struct SmallestFirst {
  using is_transparent = void;
  static std::pair<Amount, std::string_view> rank_of(Amount bytes) { return {bytes, ""}; }
  static std::pair<Amount, std::string_view> rank_of(const VolumeSpec* volume) {
    return {volume->offered.bytes, volume->key};
  }
  static std::pair<Amount, std::string_view> rank_of(const StorageCapacitySpec* capacity) {
    return {capacity->largest_volume, capacity->key};
  }
  bool operator()(const auto& a, const auto& b) const { return rank_of(a) < rank_of(b); }
};

using FreeVolumes = ByNodeLabel<VolumeSpec, SmallestFirst>;
using Capacities = ByNodeLabel<StorageCapacitySpec, SmallestFirst>;

// What has changed, in the terms that say whom it may help.
struct StorageNews {
  bool concerns_all = false;
  bool has_other_classes = false;  // Or drivers.
  std::vector<std::string> claims;
  std::vector<std::shared_ptr<const ClaimSpec>> claims_before;
  std::vector<std::string> nodes;
  std::vector<std::vector<NodeSelectorTerm>> selected_nodes;

  bool empty() const { return !concerns_all && claims.empty() && nodes.empty() && selected_nodes.empty(); }
};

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
  bool has_news() const { return !news_.empty(); }
  StorageNews take_news() { return std::exchange(news_, {}); }

  const auto& claims() const { return claims_; }
  const auto& volumes() const { return volumes_; }
  const auto& classes() const { return classes_; }
  const auto& csi_nodes() const { return csi_nodes_; }
  const auto& drivers() const { return drivers_; }
  const auto& capacities() const { return capacities_; }
  const auto& attachments() const { return attachments_; }

  // These two also count the volumes that have been promised.
  const std::string& selected_node(const ClaimSpec& claim) const;
  const FreeVolumes* free_volumes_of(const std::string& storage_class) const;
  // Like the former, null if the class has none.
  const Capacities* capacities_of(const std::string& storage_class) const;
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
  static const std::string& volume_of(const ClaimSpec& claim) { return claim.volume; }
  static const std::string& node_of(const AttachmentSpec& attachment) { return attachment.node; }

  template <typename Visit>
  void with_kind(Source source, Visit visit);
  // Each brings the indexes and the news up to date for one version of an object, as it comes or goes.
  void follow(const ClaimSpec& claim, bool comes);
  void follow(const VolumeSpec& volume, bool comes);
  void follow(const StorageCapacitySpec& capacity, bool comes);
  void follow(const AttachmentSpec& attachment, bool comes);
  void follow(const CsiNodeSpec& node, bool /*comes*/) { news_.nodes.push_back(node.key); }
  void follow(const OneOf<StorageClassSpec, CsiDriverSpec> auto& /*spec*/, bool /*comes*/) {
    news_.concerns_all = news_.has_other_classes = true;
  }
  void set_free(const VolumeSpec* volume, bool is_free);
  void note_nodes(const std::vector<NodeSelectorTerm>& terms);

  Grouped<ClaimSpec, volume_of> claims_;
  Grouped<VolumeSpec, claim_of> volumes_;
  Listed<std::string, StorageClassSpec> classes_;
  Listed<std::string, CsiNodeSpec> csi_nodes_;
  Listed<std::string, CsiDriverSpec> drivers_;
  Listed<std::string, StorageCapacitySpec> capacities_;
  Grouped<AttachmentSpec, node_of> attachments_;
  absl::flat_hash_map<std::string, Promise> promises_;             // By claim.
  absl::flat_hash_map<std::string, std::string> promised_claims_;  // By volume.
  absl::flat_hash_map<std::string, FreeVolumes> free_volumes_;     // By class.
  absl::flat_hash_map<std::string, Capacities> capacities_by_class_;
  absl::flat_hash_map<std::string, std::vector<std::string>> attached_to_;  // The names of nodes, by volume.
  StorageNews news_;
  std::uint64_t changes_ = 1;
};

}  // namespace alicorn::constraints
