#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "constraints/node_items.h"
#include "constraints/rule.h"
#include "constraints/volumes/storage.h"

namespace alicorn::constraints {

// Volumes that pods may not share: a ReadWriteOncePod claim anywhere, and an inline disk on one node.
class VolumeRestrictions {
 public:
  explicit VolumeRestrictions(const NodeFilters& nodes) : nodes_(nodes) {}

  void apply(const Move& move);
  // Whether another pod has one of these claims that is ReadWriteOncePod.
  bool is_any_in_use(const VolumeNeeds& needs, const Storage& storage, const Trial& trial) const;
  NodeCheck prepare(const VolumeNeeds& needs, bool claim_in_use, const Trial& trial) const;
  // Null if no placed pod has the claim.
  const PodsByNode* users_of(const std::string& claim) const;

 private:
  static const std::vector<InlineDisk>* disks_of(const PodConstraints& pod) {
    return pod.volumes && !pod.volumes->disks.empty() ? &pod.volumes->disks : nullptr;
  }
  bool is_in_use(const std::string& claim, const Trial& trial) const;

  const NodeFilters& nodes_;
  NodeItems<InlineDisk, disks_of> disks_;
  absl::flat_hash_map<std::string, PodsByNode> users_;  // By claim.
};

}  // namespace alicorn::constraints
