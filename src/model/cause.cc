#include "model/cause.h"

#include <utility>

namespace alicorn {

std::string_view name_of(Cause cause) {
  switch (cause) {
    case Cause::None: return "none";
    case Cause::Gates: return "gates";
    case Cause::Admission: return "admission";
    case Cause::Rejected: return "rejected";
    case Cause::Unsupported: return "unsupported";
    case Cause::Paused: return "paused";
    case Cause::Gang: return "gang";
    case Cause::GangOrder: return "gang-turn";
    case Cause::PodGroup: return "pod-group";
    case Cause::QueueApplications: return "queue-applications";
    case Cause::UserApplications: return "user-applications";
    case Cause::UserQuota: return "user-quota";
    case Cause::QueueQuota: return "queue-quota";
    case Cause::VolumeClaim: return "volume-claim";
    case Cause::DeviceClaim: return "device-claim";
    case Cause::Nodes: return "nodes";
    case Cause::Victims: return "victims";
    case Cause::Placeholder: return "placeholder";
    case Cause::Order: return "turn";
    case Cause::Volumes: return "volumes";
    case Cause::Devices: return "devices";
    case Cause::Bind: return "bind";
  }
  std::unreachable();
}

std::string_view name_of(PreemptionStatus status) {
  switch (status) {
    case PreemptionStatus::NoUse: return "no-use";
    case PreemptionStatus::SwitchedOff: return "switched-off";
    case PreemptionStatus::PodNeverPreempts: return "pod-never-preempts";
    case PreemptionStatus::BeyondMinimum: return "beyond-minimum";
    case PreemptionStatus::NoGuarantee: return "no-guarantee";
    case PreemptionStatus::OverGuarantee: return "over-guarantee";
    case PreemptionStatus::Fenced: return "fenced";
    case PreemptionStatus::TooYoung: return "too-young";
    case PreemptionStatus::NotSearchedYet: return "not-searched-yet";
    case PreemptionStatus::MemberCannotStart: return "member-cannot-start";
    case PreemptionStatus::NobodyOverGuarantee: return "nobody-over-guarantee";
    case PreemptionStatus::NotEnough: return "not-enough";
    case PreemptionStatus::VictimsTooYoung: return "victims-too-young";
    case PreemptionStatus::UnderWay: return "under-way";
  }
  std::unreachable();
}

}  // namespace alicorn
