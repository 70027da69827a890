#include "constraints/reason.h"

#include <fmt/core.h>

#include <utility>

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
  }
  std::unreachable();
}

std::string text_of(const ClaimFault& fault) {
  const std::string claim = fmt::format(R"(persistentvolumeclaim "{}")", fault.claim.substr(fault.claim.find('/') + 1));
  switch (fault.kind) {
    case ClaimFault::Kind::Missing: return claim + " not found";
    case ClaimFault::Kind::Deleting: return claim + " is being deleted";
    case ClaimFault::Kind::Lost: return claim + " bound to non-existent persistentvolume";
    case ClaimFault::Kind::NotOwned: return claim + " was not created for this pod";
    case ClaimFault::Kind::AwaitsController: return "pod has unbound immediate PersistentVolumeClaims";
  }
  std::unreachable();
}

}  // namespace alicorn::constraints
