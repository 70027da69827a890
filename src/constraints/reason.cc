#include "constraints/reason.h"

#include <fmt/core.h>

#include <utility>

#include "base/object_key.h"
#include "constraints/devices/selectors.h"

namespace alicorn::constraints {

std::string_view text_of(Reason reason) {
  switch (reason) {
    case Reason::Cordoned: return "node(s) were unschedulable";
    case Reason::Taint: return "node(s) had untolerated taint";
    case Reason::NodeAffinity: return "node(s) didn't match Pod's node affinity/selector";
    case Reason::DeclaredFeatures: return "node(s) didn't match Pod's required features";
    case Reason::HostPort: return "node(s) didn't have free ports for the requested pod ports";
    case Reason::DiskInUse: return "node(s) had no available disk";
    case Reason::ClaimInUse:
      return "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by "
             "another pod";
    case Reason::AttachLimit: return "node(s) exceed max volume count";
    case Reason::VolumeMissing: return "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)";
    case Reason::VolumeAffinity: return "node(s) didn't match PersistentVolume's node affinity";
    case Reason::NoVolumeToBind: return "node(s) didn't find available persistent volumes to bind";
    case Reason::NoStorageCapacity: return "node(s) did not have enough free storage";
    case Reason::VolumeZone: return "node(s) had no available volume zone";
    case Reason::SpreadLabelMissing:
      return "node(s) didn't match pod topology spread constraints (missing required label)";
    case Reason::Spread: return "node(s) didn't match pod topology spread constraints";
    case Reason::PodAffinity: return "node(s) didn't match pod affinity rules";
    case Reason::PodAntiAffinity: return "node(s) didn't match pod anti-affinity rules";
    case Reason::OthersAntiAffinity: return "node(s) didn't satisfy existing pods anti-affinity rules";
    case Reason::DevicesElsewhere: return "resourceclaim not available on the node";
    case Reason::ClaimHasMostConsumers: return "resourceclaim in use by the most pods allowed";
    case Reason::ResourceNeedsClaim: return "node(s) offered the resource only through a resourceclaim";
    case Reason::NoDevices: return "cannot allocate all claims";
    case Reason::DevicesTainted: return "cannot allocate all claims (devices are tainted)";
    case Reason::DevicePoolUnusable: return "cannot allocate all claims (a pool of devices is incomplete or invalid)";
    case Reason::DeviceSelectorError: return "cannot allocate all claims (a selector gives an error)";
    case Reason::NoMatchingDevices: return "cannot allocate all claims (too few devices match)";
    case Reason::TooManyDevices: return "cannot allocate all claims (more devices match than a claim can hold)";
    case Reason::DeviceSearchTooLong: return "cannot allocate all claims (too many combinations to try)";
  }
  std::unreachable();
}

std::string text_of(const ClaimFault& fault) {
  const std::string claim = fmt::format(
      R"({} "{}")", fault.is_about_devices() ? "resourceclaim" : "persistentvolumeclaim", name_in(fault.claim));
  using enum ClaimFault::Kind;
  switch (fault.kind) {
    case Missing:
    case DeviceClaimMissing: return claim + " not found";
    case Deleting:
    case DeviceClaimDeleting: return claim + " is being deleted";
    case Lost: return claim + " bound to non-existent persistentvolume";
    case NotOwned:
    case DeviceClaimNotOwned: return claim + " was not created for this pod";
    case AwaitsController: return "pod has unbound immediate PersistentVolumeClaims";
    case DeviceClaimNotMade: return claim + " has not been made from its template yet";
    case DeviceClaimUnsupported: return fmt::format("{} has {}, which Alicorn cannot allocate", claim, fault.detail);
    case DeviceClaimTooLarge:
      return fmt::format("{} asks for more than the {} devices that a claim can hold", claim, kMostDevicesInClaim);
    case DeviceClaimNotReady: return claim + " has devices whose binding conditions are not met";
    case DeviceClaimRollingBack: return claim + " is being rolled back from a placement that was given up";
    case ClassMissing: return fmt::format(R"(deviceclass "{}" not found)", fault.claim);
    case ClassUnsupported:
      return fmt::format(R"(deviceclass "{}" has {}, which Alicorn cannot evaluate)", fault.claim, fault.detail);
    case ClassSelector: return fmt::format(R"(deviceclass "{}" has the selector {})", fault.claim, fault.detail);
    case RequestSelector:
      return fmt::format(R"(the device request "{}" has the selector {})", fault.claim, fault.detail);
    case TooManySelectors:
      return fmt::format("the pod's resourceclaims have more than {} different selectors", Selectors::kMostForPod);
  }
  std::unreachable();
}

}  // namespace alicorn::constraints
