#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/interned.h"
#include "base/resources.h"
#include "base/shared.h"
#include "constraints/pod_constraints.h"
#include "engine/state/failed_starts.h"
#include "engine/state/loan.h"
#include "engine/state/nomination.h"
#include "model/cause.h"
#include "model/pod.h"

namespace alicorn {
struct PreemptionNote;
struct RecentRuns;
}  // namespace alicorn

namespace alicorn::engine {

struct Application;
struct PodSet;
struct Node;
struct TaskGroup;

// A pod's requests and devices. Attached are the same amounts as a map, which all records of such pods share.
using Size = Interned<Resources, std::shared_ptr<const ResourceMap>>;

// What an unplaced pod's status should tell its owner, and the autoscaler.
enum class PodCondition : std::uint8_t {
  None,
  NeedsNodes,
  Nominated,
  AwaitsOwnNode,
  OverQuota,
  AwaitsGang,
  AwaitsGroup,
  Paused,
  ClaimMissing,
  Unsupported,
  Rejected,
  Failed,
  GangFailed,
};

// How a pod has ended. Unseen is for one that a new list lacks.
enum class PodEnd : std::uint8_t { Other, Succeeded, Unseen };

// How far the deletion of a pod has come.
enum class DeletionStep : std::uint8_t { Decided, Marked, DeleteSent, Deleted };

// What people are told of a pod that is in trouble. Most pods never have any.
struct PodNotes {
  std::string message;                               // Why it is rejected, failed, backing off or preempted.
  std::shared_ptr<const PreemptionNote> preemption;  // Since it was last chosen as a victim.
};

// Where a pod stands. Only State changes it, and aborts on any step that is not drawn here.
//
//   Unadmitted <-> Pending <-> Assumed -> Bound        Somebody else can bind a pod in any phase.
//       ^             ^           |
//       +------- BackingOff <-----+
enum class PodPhase : std::uint8_t {
  Unadmitted,  // On no node and in no application: gated, rejected, not admitted yet, or another scheduler's.
  Pending,     // In an application, and waiting for a node.
  Assumed,     // On a node by our decision, which the API server has not confirmed.
  BackingOff,  // It lost that node, since its bind was refused or its volumes failed, and sits out a pause.
  Bound,       // It is in an application only if it is ours, has been admitted, and its node is known.
};

constexpr Duration kNoLimit = Duration::max();

// A pod that has not ended. Its first fields are all that a survey of the waiting pods reads, and share a cache line.
struct Pod {
  PodSpecPtr spec;
  Size size;
  Application* application = nullptr;
  PodSet* pod_set = nullptr;  // Its place in the backlog.
  Nomination* nomination = nullptr;
  PodPhase phase = PodPhase::Unadmitted;
  PodCondition condition = PodCondition::None;
  Cause last_cause = Cause::Order;  // Why it waited, at the latest survey.
  // A DaemonSet's pod in a trusted namespace. It preempts at once, passes holds, and is never a victim.
  bool trusted_daemon = false;
  bool best_effort = false;  // It asks for neither CPU nor memory.
  DeletionReason deletion = DeletionReason::None;
  // While it waits: it is one of the members of its pod group that are placed together.
  bool in_minimum = false;
  bool finishes_group = false;  // The same, and they go before all other units, since the rest of their gang idles.

  constraints::PodConstraints constraints;
  TaskGroup* group = nullptr;  // Of its application's gang.
  Node* node = nullptr;
  Instant placed_at;
  std::optional<Instant> took_over;  // When the placeholder that it replaced was created.
  Instant metered_until;             // Its use is counted from here, or from its placement if that is later.
  Shared<PodNotes> notes;

  Duration run_limit = kNoLimit;  // The shortest that it or its Job declares.
  Instant job_deadline = kNever;
  [[no_unique_address]] Loan loan;
  bool outstays = false;  // Its limit or its loan has run out.
  // What its guess comes from, as of so many changes to which kinds are known. It saves RunTimes a search.
  mutable std::uint32_t recent_runs_as_of = 0;
  mutable const RecentRuns* recent_runs = nullptr;

  Node* nominated_node = nullptr;  // Null without a nomination, and if only quota is held.
  Instant nominates_again_at;      // After a nomination that came to nothing.
  FailedStarts failed_starts;
  Nomination* awaited_by = nullptr;
  std::uint8_t holds_let_go = 0;
  PodEnd end = PodEnd::Other;
  bool is_counted_as_lost = false;  // By its application's Endings, while it terminates.
  bool had_extended_claim = false;  // We have asked for its status to name one.

  DeletionStep deletion_step = DeletionStep::Decided;
  bool overdue = false;               // The pod is leaving, but should have gone by now.
  bool delete_failed = false;         // A write to preempt it has failed.
  Instant deletion_started = kNever;  // When the first write for its deletion was sent.

  std::uint64_t serial = 0;            // In order of first sight.
  std::uint32_t last_list = 0;         // The latest full list that it has been seen in or since.
  std::uint32_t placement_serial = 0;  // Orders the pods that were placed at one instant.
  std::uint32_t place_on_node = 0;
  std::uint32_t place_in_application = 0;  // Or else among the unadmitted pods.

  const std::string& note() const { return notes->message; }
  void set_note(std::string message) {
    if (message != note()) notes.edit().message = std::move(message);
  }
  bool is_placeholder() const { return spec->membership->placeholder; }
  bool is_placed_with_gang() const { return in_minimum || is_placeholder(); }
  bool has_required_node() const { return !spec->node_filter->required_node.empty(); }
  // A DaemonSet's pod. A placeholder or a member of a pod group is decided with its gang, whatever it claims to be.
  bool is_daemon() const { return has_required_node() && !is_placeholder() && !spec->membership->pod_group; }
  // Any pod that joins a held node might take this pod's port or repel it, so its size is not enough to hold.
  bool needs_whole_node() const {
    return !spec->peer_rules->host_ports.empty() || !spec->peer_rules->anti_affinity.empty();
  }
  bool awaits_admission() const { return spec->ours && application == nullptr && node == nullptr; }
  bool is_assumed() const { return phase == PodPhase::Assumed; }
  bool is_nominated_for(NominationKind kind) const { return nomination != nullptr && nomination->kind == kind; }
  bool is_leaving() const { return spec->deleting || deletion != DeletionReason::None; }
  // Whether preemption may count on its room. The room of a replaced placeholder is its member's.
  bool frees_room() const { return is_leaving() && !overdue && deletion != DeletionReason::Replaced; }
  bool wants_node() const { return phase == PodPhase::Pending && deletion == DeletionReason::None; }
  // Whether a unit that waits for this pod's room would wait for ever.
  bool never_ends() const {
    const bool stays_with_node = spec->owner == OwnerKind::DaemonSet || spec->owner == OwnerKind::Node;
    const bool is_restarted = spec->restarts_always && (run_limit == kNoLimit || outstays);
    return (!spec->ours || is_restarted || stays_with_node) && !is_leaving() && !loan.is_taken();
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
