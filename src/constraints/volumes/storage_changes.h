#pragma once

#include <cstdint>
#include <string>

#include "constraints/rule.h"
#include "constraints/volumes/storage.h"
#include "constraints/volumes/volume_restrictions.h"

namespace alicorn::constraints {

// Works out whom each change to storage may help: the pods of one claim, any pod on some nodes, or everybody. All other
// pods keep what they know of the nodes.
class StorageChanges {
 public:
  StorageChanges(Storage& storage, const VolumeRestrictions& restrictions, const NodeFilters& nodes)
      : storage_(storage), restrictions_(restrictions), nodes_(nodes) {}

  // Follows the claims of a pod with volumes from now on. Returns a count that grows when any node may have opened to
  // it.
  std::uint64_t watch(const Candidate& pod);
  // Takes in the changes since the last call. Returns the nodes that may have opened to any pod.
  NodeSet take_gains();
  // Grows whenever a watched claim may have become unusable.
  std::uint64_t claim_faults() const { return claim_faults_; }

 private:
  bool has_become_unusable(const ClaimSpec& before) const;

  Storage& storage_;
  const VolumeRestrictions& restrictions_;
  const NodeFilters& nodes_;
  Interner<std::string, std::uint64_t> watched_;
  std::uint64_t changes_for_all_ = 0;
  std::uint64_t claim_faults_ = 0;
};

}  // namespace alicorn::constraints
