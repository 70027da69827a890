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
  DevicesElsewhere,
  ClaimHasMostConsumers,
  ResourceNeedsClaim,
  NoDevices,  // From here on, each is less likely to pass by itself than the one before.
  DevicesTainted,
  DevicePoolUnusable,
  DeviceSelectorError,
  NoMatchingDevices,
  TooManyDevices,
  DeviceSearchTooLong,
};

constexpr bool is_checked_before_resources(Reason reason) { return reason <= Reason::HostPort; }

// Why a claim keeps its pod off every node.
struct ClaimFault {
  enum class Kind : std::uint8_t {
    // Of a PersistentVolumeClaim.
    Missing,
    Deleting,
    Lost,
    NotOwned,
    AwaitsController,
    // Of a ResourceClaim.
    DeviceClaimNotMade,
    DeviceClaimMissing,
    DeviceClaimDeleting,
    DeviceClaimNotOwned,
    DeviceClaimUnsupported,
    DeviceClaimTooLarge,
    DeviceClaimNotReady,
    DeviceClaimRollingBack,
    ClassMissing,
    ClassUnsupported,
    ClassSelector,
    RequestSelector,
    TooManySelectors,
  };
  Kind kind = Kind::Missing;
  std::string claim;   // Or the pod's entry, the class or the request that the kind is about.
  std::string detail;  // The feature that we lack, or the selector and its error.

  bool is_about_devices() const { return kind >= Kind::DeviceClaimNotMade; }
  bool operator==(const ClaimFault&) const = default;
};

// In kube-scheduler's words, which operators know.
std::string_view text_of(Reason reason);
std::string text_of(const ClaimFault& fault);

}  // namespace alicorn::constraints
