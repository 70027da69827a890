#include "engine/report/constraint_advice.h"

#include <fmt/core.h>

#include <utility>

namespace alicorn::engine {

std::string_view remedy_for(constraints::Reason rule) {
  using enum constraints::Reason;
  switch (rule) {
    case Cordoned: return "Uncordon the node";
    case Taint: return "Give the pod a toleration for the taints of the node";
    case NodeAffinity: return "Change the pod's nodeSelector or node affinity, or the labels of the node";
    case DeclaredFeatures: return "Upgrade the kubelet, or turn on the feature that the pod needs, on the node";
    case HostPort: return "Use another host port, or end the pod that has it on the node";
    case DiskInUse:
    case ClaimInUse: return "End the pod that has the volume, to run on the node";
    case AttachLimit: return "Detach a volume from the node";
    case VolumeMissing: return "Restore the claim's volume, to run on the node";
    case VolumeAffinity:
    case VolumeZone: return "Make room where the pod's volume is, or use a volume that reaches the node";
    case NoVolumeToBind: return "Add a volume for the pod's claim, or a provisioner, that reaches the node";
    case NoStorageCapacity: return "Ask for a smaller volume, or add storage for the node";
    case SpreadLabelMissing: return "Put the spread constraint's topology label on the node";
    case Spread: return "Raise maxSkew, or make room in the emptier domains, to run on the node";
    case PodAffinity: return "Relax the pod's affinity, or start a pod that it selects near the node";
    case PodAntiAffinity: return "Relax the pod's anti-affinity, or move the pods that it selects away from the node";
    case OthersAntiAffinity: return "Change the pod's labels, or move the pods that repel it away from the node";
    case DevicesElsewhere:
      return "Make room where the claim's devices are, or give the pod a claim of its own, to run on the node";
    case ClaimHasMostConsumers: return "Spread the pods over several claims, to run on the node";
    case ResourceNeedsClaim: return "Ask for the devices through a ResourceClaim, to run on the node";
    case NoDevices: return "Relax the claim's selectors and constraints, or free devices that suit it, on the node";
    case DevicesTainted: return "Give the claim a toleration for the taints of the devices on the node";
    case DevicePoolUnusable: return "Check the driver's ResourceSlices for the node";
    case DeviceSelectorError:
    case NoMatchingDevices:
      return "Ask for fewer devices, or relax the claim's selectors and constraints, to run on the node";
    case TooManyDevices: return "Ask for a count of devices, and not for All, to run on the node";
    case DeviceSearchTooLong: return "Use fewer requests or constraints in the claim, to run on the node";
  }
  std::unreachable();
}

std::string remedy_for(const constraints::ClaimFault& fault) {
  using enum constraints::ClaimFault::Kind;
  switch (fault.kind) {
    case Missing:
    case DeviceClaimMissing: return fmt::format("Create the claim {}, or correct its name in the pod.", fault.claim);
    case Deleting:
    case DeviceClaimDeleting:
    case Lost: return fmt::format("Create the claim {} anew.", fault.claim);
    case NotOwned:
      return fmt::format("Delete the claim {}, which is another pod's, or rename the pod's volume.", fault.claim);
    case AwaitsController:
      return fmt::format("See the events of the claim {} for why it is not bound yet.", fault.claim);
    case DeviceClaimNotMade:
      return "See the pod's events for why its claim is not made: its ResourceClaimTemplate may be missing, or a "
             "ResourceQuota used up.";
    case DeviceClaimNotOwned: return "Create the pod anew, so that it gets a claim of its own.";
    case DeviceClaimUnsupported:
    case ClassUnsupported: return fmt::format("Do without {}, or use another schedulerName.", fault.detail);
    case DeviceClaimTooLarge: return "Split the request over several claims.";
    case TooManySelectors: return "Join the selectors of each request with &&.";
    case DeviceClaimNotReady:
      return fmt::format("See status.devices of the claim {} for what its driver waits for.", fault.claim);
    case DeviceClaimRollingBack:
      return fmt::format("Wait for the API server to take the write to the claim {}.", fault.claim);
    case ClassMissing:
      return fmt::format("Install the driver of the class {}, or correct its name in the claim.", fault.claim);
    case ClassSelector: return fmt::format("Have the selector of the class {} corrected.", fault.claim);
    case RequestSelector:
      return "Create the claim or its template anew with another selector. Read an attribute that some devices lack "
             "with has(), or with .? and orValue().";
  }
  std::unreachable();
}

}  // namespace alicorn::engine
