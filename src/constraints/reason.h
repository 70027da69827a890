#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace alicorn::constraints {

// Why a node refuses a pod, resources apart, in the order in which kube-scheduler checks. It becomes text only when
// someone reads it.
enum class Reason : std::uint8_t {
  Cordoned,
  Taint,
  NodeAffinity,
  DeclaredFeatures,
  HostPort,
  DiskInUse,
  ClaimInUse,
  AttachLimit,
  VolumeMissing,
  VolumeAffinity,
  NoVolumeToBind,
  NoStorageCapacity,
  VolumeZone,
  SpreadLabelMissing,
  Spread,
  PodAffinity,
  PodAntiAffinity,
  OthersAntiAffinity,
};

constexpr bool is_checked_before_resources(Reason reason) { return reason <= Reason::HostPort; }

// Why a claim keeps its pod off every node.
struct ClaimFault {
  enum class Kind : std::uint8_t { Missing, Deleting, Lost, NotOwned, AwaitsController };
  Kind kind = Kind::Missing;
  std::string claim;
};

// In kube-scheduler's words, which operators know.
std::string_view text_of(Reason reason);
std::string text_of(const ClaimFault& fault);

}  // namespace alicorn::constraints
