#pragma once

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "constraints/node_filters.h"
#include "constraints/reason.h"
#include "constraints/volumes/storage.h"
#include "constraints/volumes/trial_volumes.h"

namespace alicorn::constraints {

// The other volume rules may assume that there is none.
std::optional<ClaimFault> find_claim_fault(const VolumeNeeds& needs, const Storage& storage);

// The nodes from which a volume can be used.
NodeSet reach_of(const VolumeSpec& volume, const NodeFilters& nodes);

// Whether a node can reach a pod's bound volumes, and can have a volume for each claim that waits for its first pod.

class VolumeBinding {
 public:
  VolumeBinding(const VolumeNeeds& needs, const Storage& storage, const TrialVolumes& trial, const NodeFilters& nodes);

  std::expected<std::vector<VolumeChoice>, Reason> choose(NodeId node) const;

 private:
  struct Offer {
    const VolumeSpec* volume;
    NodeSet reach;
  };
  struct Unbound {
    const ClaimSpec* claim;
    std::vector<Offer> offers;  // Smallest first.
    NodeSet provisionable;
    NodeSet with_capacity;
    bool follows = false;  // A pod of the trial has the volume provisioned.
  };

  std::vector<Offer> offers_for(const ClaimSpec& claim, const TrialVolumes& trial) const;
  Unbound study(const ClaimSpec& claim, const TrialVolumes& trial) const;
  void follow(const TrialVolumes::Promise& promise, Unbound& unbound) const;

  const Storage& storage_;
  const NodeFilters& nodes_;
  bool volume_missing_ = false;
  NodeSet reachable_;
  std::vector<Unbound> unbound_;  // Smallest first.
};

}  // namespace alicorn::constraints
