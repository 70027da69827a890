#pragma once

#include <compare>
#include <string>
#include <utility>
#include <vector>

namespace alicorn {

// One volume that takes one of a CSI driver's places on a node.
struct CsiVolume {
  std::string driver;
  std::string handle;

  auto operator<=>(const CsiVolume&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const CsiVolume& v) {
    return Hash::combine(std::move(hash), v.driver, v.handle);
  }
};

struct ClaimUse {
  std::string key;        // "namespace/name"
  std::string owner_uid;  // For a generic ephemeral volume: the pod, which must own the claim.

  bool operator==(const ClaimUse&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ClaimUse& v) {
    return Hash::combine(std::move(hash), v.key, v.owner_uid);
  }
};

// A disk named in the pod itself. Two pods on one node may use it only if both leave it shareable.
struct InlineDisk {
  std::string identity;
  bool shareable = false;

  bool operator==(const InlineDisk&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const InlineDisk& v) {
    return Hash::combine(std::move(hash), v.identity, v.shareable);
  }
};

struct VolumeNeeds {
  std::vector<ClaimUse> claims;  // Each once.
  std::vector<InlineDisk> disks;
  std::vector<CsiVolume> inline_attachments;

  bool operator==(const VolumeNeeds&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const VolumeNeeds& v) {
    return Hash::combine(std::move(hash), v.claims, v.disks, v.inline_attachments);
  }
};

// How an unbound claim is to be served on the node chosen for its pod.
struct VolumeChoice {
  std::string claim;
  std::string volume;    // Empty if one is to be provisioned.
  bool follows = false;  // Another member of the gang has it provisioned, and this pod only waits.
};

}  // namespace alicorn
