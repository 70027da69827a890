#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "base/interned.h"
#include "base/resources.h"
#include "base/shared_text.h"
#include "constraints/pod_constraints.h"
#include "engine/state/failed_starts.h"
#include "engine/state/nomination.h"
#include "model/cause.h"
#include "model/pod.h"

namespace alicorn::engine {

struct Application;
struct PodSet;
struct Node;
struct TaskGroup;

// With the same amounts as a map, which all records of such pods share.
using Size = Interned<Resources, std::shared_ptr<const ResourceMap>>;

// What an unplaced pod's status should tell its owner, and the autoscaler.
enum class PodCondition : std::uint8_t {
  None,
  NeedsNodes,
  OverQuota,
  AwaitsGang,
  ClaimMissing,
  Unsupported,
  Rejected,
  Failed,
  GangFailed,
};

// How far the deletion of a pod has come.
enum class DeletionStep : std::uint8_t { Decided, Marked, DeleteSent, Deleted };

// What a pod's records and events call it. They outlast the pod.
struct PodNames {
  SharedText uid;
  SharedText full_name;

  static PodNames of(const PodSpec& spec) { return {.uid = spec.uid, .full_name = alicorn::full_name(spec)}; }
};

// A pod that has not ended. Where it stands follows from two pointers:
//
//                     no node                             a node
//   no application    gated, not admitted yet, rejected   foreign, not admitted yet, or its node is not known
//   an application    pending                             an allocation
struct Pod {
  PodSpecPtr spec;
  PodNames kept_names;  // Until it is seen on a node. After that, its records are too few to be worth the memory.
  Size size;
  constraints::PodConstraints constraints;
  Application* application = nullptr;
  TaskGroup* group = nullptr;  // Of its application's gang.
  Node* node = nullptr;
  Instant placed_at;
  std::optional<Instant> took_over;         // When the placeholder that it replaced was created.
  Instant metered_until;                    // Its use is counted from here, or from its placement if that is later.
  std::shared_ptr<const std::string> note;  // Why it is rejected, failed, paused or preempted.
  PodSet* pod_set = nullptr;                // Its place in the backlog.

  std::unique_ptr<Nomination> nomination;
  Instant nominates_again_at;  // After a nomination that came to nothing.
  FailedStarts failed_starts;
  Nomination* awaited_by = nullptr;
  // A DaemonSet's pod in a trusted namespace. It preempts at once, passes reservations, and is never a victim.
  bool trusted_daemon = false;

  bool assumed = false;  // On its node by our decision, which the API server has not confirmed.
  bool paused = false;   // Pending, but sitting out the back-off after a refused bind.
  PodCondition condition = PodCondition::None;
  Cause last_cause = Cause::Order;  // Why it waited, at the latest survey.
  DeletionReason deletion = DeletionReason::None;
  DeletionStep deletion_step = DeletionStep::Decided;
  bool overdue = false;               // It is leaving, but should have gone by now.
  bool delete_failed = false;         // A write to preempt it has failed.
  Instant deletion_started = kNever;  // When the first write for its deletion was sent.

  std::uint64_t serial = 0;     // In order of first sight.
  std::uint32_t last_list = 0;  // The latest full list that it has been seen in or since.
  std::uint32_t place_on_node = 0;
  std::uint32_t place_in_application = 0;

  PodNames names() const { return kept_names.full_name.empty() ? PodNames::of(*spec) : kept_names; }
  bool is_placeholder() const { return spec->membership->placeholder; }
  bool has_required_node() const { return !spec->node_filter->required_node.empty(); }
  bool is_reserver() const { return nomination && nomination->kind == NominationKind::Reservation; }
  bool is_leaving() const { return spec->deleting || deletion != DeletionReason::None; }
  // Whether preemption may count on its room. That of a replaced placeholder is spoken for.
  bool frees_room() const { return is_leaving() && !overdue && deletion != DeletionReason::Replaced; }
  bool wants_node() const {
    return application != nullptr && node == nullptr && !paused && deletion == DeletionReason::None;
  }
};

// The serial decides only between a deleted pod and its successor, until we hear of the deletion.
struct OldestFirst {
  bool operator()(const Pod* a, const Pod* b) const {
    return std::tie(a->spec->created, a->spec->namespace_name, a->spec->name, a->serial) <
           std::tie(b->spec->created, b->spec->namespace_name, b->spec->name, b->serial);
  }
};

}  // namespace alicorn::engine
