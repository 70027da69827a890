#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "constraints/rule.h"
#include "constraints/volumes/storage.h"

namespace alicorn::constraints {

// How many volumes each CSI driver can attach to a node.
class AttachLimits {
 public:
  AttachLimits(const Storage& storage, const NodeFilters& nodes) : storage_(storage), nodes_(nodes) {}

  void apply(const Move& move);
  NodeCheck prepare(const Candidate& pod, const Trial& trial);
  // Of volumes that waiting pods want.
  std::uint64_t arrivals() const { return arrivals_; }

 private:
  using CsiVolumes = absl::btree_set<CsiVolume>;
  struct Load {
    std::vector<const VolumeNeeds*> pods;
    CsiVolumes volumes;  // Theirs, as of that many changes to storage. At 0 it is out of date.
    std::uint64_t as_of = 0;
  };

  static void apply_to(Load& load, const Move& move);
  void add_volumes(const VolumeNeeds& needs, CsiVolumes& volumes) const;
  const CsiVolumes& volumes_of(Load& load) const;
  bool is_over(const CsiNodeSpec& node, const CsiVolumes& in_use, const CsiVolumes& wanted) const;

  const Storage& storage_;
  const NodeFilters& nodes_;
  absl::flat_hash_map<NodeId, Load> loads_;
  Interner<CsiVolume, std::uint64_t> watched_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace alicorn::constraints
