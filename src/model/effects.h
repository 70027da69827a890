#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/shared_text.h"
#include "base/time.h"
#include "model/gang.h"
#include "model/pod.h"
#include "model/resource_claim.h"
#include "model/storage.h"
#include "model/writes.h"

// Everything that the engine ever asks for. It decides on retries too: an effect is carried out once.
namespace alicorn {

// Conditional on the pod's UID.
struct Bind {
  WriteId id;
  PodSpecPtr pod;
  std::string node;
  std::optional<Instant> took_over;       // For Membership::took_over. If unset, any that the pod has is blanked.
  std::optional<Instant> borrowed_until;  // The same, for Membership::borrowed_until.
};

// Creates one placeholder pod in its owner's namespace.
struct CreatePlaceholder {
  WriteId id;
  std::string name;
  PodSpecPtr owner;  // A real pod of the application. Its priority class and image pull secrets carry over.
  std::shared_ptr<const GangSpec> gang;
  std::size_t group = 0;
  PodSpecPtr declared_by;  // The pod whose annotations gave the gang, and whose queue label carries over.
};

// Sets DisruptionTarget=True. Conditional on the pod's UID.
struct MarkVictim {
  WriteId id;
  PodSpecPtr pod;
  std::string message;
  Instant now;
};

// Conditional on the pod's UID.
struct DeletePod {
  WriteId id;
  PodSpecPtr pod;
  std::optional<Duration> grace_period;  // By default, its own.
};

// Sets PodScheduled=False and nominatedNodeName. Conditional on the pod's UID and version, so that it cannot land after
// a bind.
struct SetWaitingCondition {
  WriteId id;
  PodSpecPtr pod;
  WaitingCondition condition;
  Instant now;
};

// Sets the phase Failed. Conditional on the pod's UID and version, so that a bound pod is never failed.
struct FailPod {
  WriteId id;
  PodSpecPtr pod;
  std::string reason;
  std::string message;
};

// Sets a volume's claimRef, for the volume controller to complete. Conditional on the volume's version.
struct ReserveVolume {
  WriteId id;
  std::shared_ptr<const VolumeSpec> volume;
  std::shared_ptr<const ClaimSpec> claim;
};

// Tells a claim's provisioner the node. Conditional on the claim's version.
struct SelectNode {
  WriteId id;
  std::shared_ptr<const ClaimSpec> claim;
  std::string node;
};

// Adds the finalizer kClaimFinalizer. Conditional on the claim's version.
struct ProtectClaim {
  WriteId id;
  std::shared_ptr<const ResourceClaimSpec> claim;
};

// Sets a ResourceClaim's reservedFor, and may set or clear its allocation. Conditional on the claim's version.
struct SetClaimStatus {
  WriteId id;
  std::shared_ptr<const ResourceClaimSpec> claim;
  std::vector<ClaimConsumer> consumers;
  std::shared_ptr<const DeviceAllocation> allocation;           // Only for a claim that has none.
  std::vector<std::shared_ptr<const DeviceClassSpec>> classes;  // Those of `allocation`, whose config it takes.
  bool deallocates = false;                                     // Clears the allocation and status.devices.
};

// Creates the ResourceClaim, with its finalizer, through which classes serve a pod's extended resources.
struct CreateExtendedClaim {
  WriteId id;
  PodSpecPtr pod;
  std::string name;
  Shared<DeviceRequests> requests;  // Each is one class and a count.
};

// Conditional on the claim's UID.
struct DeleteExtendedClaim {
  WriteId id;
  std::shared_ptr<const ResourceClaimSpec> claim;
};

// Sets the pod's status.extendedResourceClaimStatus. Conditional on the pod's UID and version.
struct NameExtendedClaim {
  WriteId id;
  PodSpecPtr pod;
  std::string claim;  // Its name. Empty to clear the status.
  std::vector<RequestMapping> mappings;
};

// Sets status.phase of one of Volcano's PodGroups. Conditional on its UID.
struct SetGroupPhase {
  WriteId id;
  std::shared_ptr<const PodGroupSpec> group;
  std::string phase;
};

struct ObjectReference {
  std::string kind;  // Of the core API group: Pod, Namespace, ConfigMap.
  std::string namespace_name;
  std::string name;
  std::string uid;

  auto operator<=>(const ObjectReference&) const = default;
};

enum class EventType : std::uint8_t { Normal, Warning };

// A Kubernetes event. It gets no answer, and may be merged or dropped under load.
struct PostEvent {
  ObjectReference regarding;
  EventType type = EventType::Normal;
  std::string reason;
  std::string note;
  Instant at;
  std::string action;  // The reason, if empty.
};

// A Normal event that every pod has. Under load most are dropped, so it is worded only if it is sent: see event_of().
struct Milestone {
  enum class Kind : std::uint8_t { Queued, Assigned, Bound, Ended };

  Kind kind = Kind::Queued;
  SharedText pod_uid;
  SharedText pod_name;  // "namespace/name"
  SharedText node;
  Instant at;
};

// Asks the partition's group resolver. At most one is outstanding for each user.
struct LookUpGroups {
  std::string user;
};

// Asks for a step at this time even if no fact arrives. It holds only until the next step.
struct WakeAt {
  Instant when;
};

using Effect = std::variant<Bind, CreatePlaceholder, MarkVictim, DeletePod, SetWaitingCondition, FailPod, ReserveVolume,
                            SelectNode, ProtectClaim, SetClaimStatus, CreateExtendedClaim, DeleteExtendedClaim,
                            NameExtendedClaim, SetGroupPhase, PostEvent, Milestone, LookUpGroups, WakeAt>;
using Effects = std::vector<Effect>;

inline bool is_event(const Effect& effect) {
  return std::holds_alternative<PostEvent>(effect) || std::holds_alternative<Milestone>(effect);
}

}  // namespace alicorn
