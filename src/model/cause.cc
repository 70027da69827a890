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
    case Cause::Gang: return "gang";
    case Cause::GangTurn: return "gang-turn";
    case Cause::QueueApplications: return "queue-applications";
    case Cause::UserApplications: return "user-applications";
    case Cause::UserQuota: return "user-quota";
    case Cause::QueueQuota: return "queue-quota";
    case Cause::VolumeClaim: return "volume-claim";
    case Cause::Nodes: return "nodes";
    case Cause::Victims: return "victims";
    case Cause::Placeholder: return "placeholder";
    case Cause::Turn: return "turn";
    case Cause::Volumes: return "volumes";
    case Cause::Bind: return "bind";
  }
  std::unreachable();
}

std::string_view name_of(Outlook outlook) {
  switch (outlook) {
    case Outlook::NoUse: return "no-use";
    case Outlook::SwitchedOff: return "switched-off";
    case Outlook::PodNeverPreempts: return "pod-never-preempts";
    case Outlook::NoGuarantee: return "no-guarantee";
    case Outlook::OverGuarantee: return "over-guarantee";
    case Outlook::Fenced: return "fenced";
    case Outlook::TooYoung: return "too-young";
    case Outlook::NotSearchedYet: return "not-searched-yet";
    case Outlook::NobodyOverGuarantee: return "nobody-over-guarantee";
    case Outlook::NotEnough: return "not-enough";
    case Outlook::UnderWay: return "under-way";
  }
  std::unreachable();
}

}  // namespace alicorn
