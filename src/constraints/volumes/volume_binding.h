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

// Whether the volume can be used from the node.
bool can_reach(const NodeSpec& node, const VolumeSpec& volume);

// Whether a node can reach a pod's bound volumes, and can have a volume for each claim that waits for its first pod.

class VolumeBinding {
 public:
  VolumeBinding(const VolumeNeeds& needs, const Storage& storage, const TrialVolumes& trial, const NodeFilters& nodes);

  std::expected<std::vector<VolumeChoice>, Reason> choose(NodeId node) const;

 private:
  struct Unbound {
    const ClaimSpec* claim;
    const VolumeSpec* reserved = nullptr;  // The only volume that it may have.
    const FreeVolumes* free_volumes = nullptr;
    NodeSet provisionable;
    bool needs_capacity = false;
    bool follows = false;  // A pod of the trial has the volume provisioned.
  };

  const VolumeSpec* reserved_for(const ClaimSpec& claim) const;
  Unbound study(const ClaimSpec& claim) const;
  void follow(const TrialVolumes::Promise& promise, Unbound& unbound) const;
  // The smallest that the node can reach, and that the pod's other claims have not chosen.
  const VolumeSpec* volume_for(const Unbound& unbound, const NodeSpec& node,
                               const std::vector<VolumeChoice>& chosen) const;
  bool has_capacity_for(const ClaimSpec& claim, const NodeSpec& node) const;

  const Storage& storage_;
  const TrialVolumes& trial_;
  const NodeFilters& nodes_;
  bool volume_missing_ = false;
  NodeSet reachable_;
  std::vector<Unbound> unbound_;  // Smallest first.
};

}  // namespace alicorn::constraints
