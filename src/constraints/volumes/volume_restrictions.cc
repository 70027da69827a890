#include "constraints/volumes/volume_restrictions.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

namespace alicorn::constraints {

void VolumeRestrictions::apply(const Move& move) {
  disks_.apply(move);
  for (const ClaimUse& claim : move.constraints->volumes->claims) {
    PodsByNode& users = users_[claim.key];
    add_count(users, move.node, move.pods);
    if (users.empty()) users_.erase(claim.key);
  }
}

// As in kube-scheduler, a pod whose node has left the cluster holds no claim.
bool VolumeRestrictions::is_in_use(const std::string& claim, const Trial& trial) const {
  std::ptrdiff_t users = 0;
  if (const PodsByNode* placed = users_of(claim)) {
    for (const auto& [node, pods] : *placed) users += nodes_.spec_of(node) != nullptr ? pods : 0;
  }
  trial.for_each_standing_move([&](const Move& move) {
    if (move.constraints->volumes)
      users += move.pods * std::ranges::count(move.constraints->volumes->claims, claim, &ClaimUse::key);
  });
  return users > 0;
}

const PodsByNode* VolumeRestrictions::users_of(const std::string& claim) const {
  const auto found = users_.find(claim);
  return found == users_.end() ? nullptr : &found->second;
}

bool VolumeRestrictions::is_any_in_use(const VolumeNeeds& needs, const Storage& storage, const Trial& trial) const {
  return std::ranges::any_of(needs.claims, [&](const ClaimUse& use) {
    return std::ranges::count(storage.claims().find(use.key)->wanted.access_modes, "ReadWriteOncePod") != 0 &&
           is_in_use(use.key, trial);
  });
}

NodeCheck VolumeRestrictions::prepare(const VolumeNeeds& needs, bool claim_in_use, const Trial& trial) const {
  if (!claim_in_use && needs.disks.empty()) return {};
  absl::flat_hash_set<InlineDisk> wanted(needs.disks.begin(), needs.disks.end());
  return [this, wanted = std::move(wanted), &trial, claim_in_use](NodeId node) -> std::optional<Reason> {
    const auto clashes = [&](const InlineDisk& theirs) {
      return wanted.contains(InlineDisk{.identity = theirs.identity, .shareable = false}) ||
             (!theirs.shareable && wanted.contains(InlineDisk{.identity = theirs.identity, .shareable = true}));
    };
    if (disks_.any_on(node, trial, clashes)) return Reason::DiskInUse;
    return refuse_if(claim_in_use, Reason::ClaimInUse);
  };
}

}  // namespace alicorn::constraints
