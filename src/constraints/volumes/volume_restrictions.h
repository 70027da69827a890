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
  void apply(const Move& move);
  NodeCheck prepare(const VolumeNeeds& needs, const Storage& storage, const Trial& trial) const;
  // Counts the times that a claim has lost its last user.
  std::uint64_t claims_freed() const { return claims_freed_; }

 private:
  static const std::vector<InlineDisk>* disks_of(const Occupant& pod) {
    return pod.volumes && !pod.volumes->disks.empty() ? &pod.volumes->disks : nullptr;
  }
  bool is_in_use(const std::string& claim, const Trial& trial) const;

  NodeItems<InlineDisk, disks_of> disks_;
  absl::flat_hash_map<std::string, int> users_;  // By claim.
  std::uint64_t claims_freed_ = 0;
};

}  // namespace alicorn::constraints
