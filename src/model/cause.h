#pragma once

#include <cstdint>
#include <string_view>

namespace alicorn {

// The one thing that keeps a pod from running.
enum class Cause : std::uint8_t {
  None,  // It is bound.
  Gates,
  Admission,  // Its namespace or its user's groups are not known yet, or its application's predecessor is ending.
  Rejected,
  Unsupported,
  Paused,
  Gang,
  GangOrder,
  PodGroup,  // Its group is missing or malformed, or lacks members; or the pod is beyond a minimum that has yet to
             // start.
  QueueApplications,
  UserApplications,  // Its user's or its group's, here and below.
  UserQuota,
  QueueQuota,
  VolumeClaim,
  DeviceClaim,
  Nodes,
  Victims,
  Placeholder,
  Order,  // Nothing refuses it, and other pods are being bound.
  Volumes,
  Devices,
  Bind,
};

// Why a waiting pod does not preempt, or that it does.
enum class PreemptionStatus : std::uint8_t {
  NoUse,  // It waits for something that victims would not give it.
  SwitchedOff,
  PodNeverPreempts,
  BeyondMinimum,
  NoGuarantee,
  OverGuarantee,
  Fenced,
  TooYoung,
  NotSearchedYet,  // The disruption budgets are being listed, or its queue's searches are being paced.
  MemberCannotStart,
  NobodyOverGuarantee,
  NotEnough,
  VictimsTooYoung,  // By the minRuntime of their queues.
  UnderWay,
};

// For the API and for metric labels: "queue-quota", "too-young".
std::string_view name_of(Cause cause);
std::string_view name_of(PreemptionStatus status);

}  // namespace alicorn
