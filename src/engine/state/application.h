#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/indexed_set.h"
#include "base/resources.h"
#include "base/shared_text.h"
#include "config/access.h"
#include "engine/state/endings.h"
#include "engine/state/gang.h"
#include "engine/state/pod.h"
#include "engine/state/pod_group.h"
#include "engine/state/priorities.h"
#include "model/application_state.h"
#include "model/record.h"
#include "model/view.h"

namespace alicorn::engine {

struct Account;
struct UsageIntegral;
struct Queue;

using NamespacedName = std::pair<std::string, std::string>;

// Ties an application whose pods all belong to one Spark job to that job's latest run.
struct SparkLink {
  NamespacedName run;
  std::string job;
  Instant since;
  std::optional<ApplicationState> verdict;
};

// What the limits on running applications ask of one before a pod of it is placed.
enum class SlotNeed : std::uint8_t {
  None,
  FreeSlot,
  HeldSlot,  // A free slot, but a hold of its own keeps one, so other holds do not count against it.
  OwnWithinLimits,
};

// What is Shared is mostly empty while it waits, and then takes no memory.
struct Application {
  std::string id;  // No other live application has it.
  SharedText shared_id;
  SharedText shared_namespace;
  Queue* queue = nullptr;
  User user;
  PodSpecPtr originator;  // The first pod, as it was then.
  PodSpecPtr indexed_by;  // The index's keys point into it, so it stays when the originator is restored.
  Instant submitted;      // The earliest of its admission and the creation of any of its pods.
  ApplicationState state = ApplicationState::New;
  std::vector<StateChange> history;
  Instant ends_at;  // While it is Completing.
  std::unique_ptr<SparkLink> spark;
  std::unique_ptr<Gang> gang;
  std::unique_ptr<PodGroup> pod_group;  // Never with `gang`.
  Instant review_at = kNever;           // Of either.
  // These two stand for all the pods that are placed together.
  Instant gang_nominates_again_at;  // After a failed start, or a nomination that came to nothing.
  std::uint8_t gang_holds_let_go = 0;
  FailedStarts failed_starts;  // Since the last of its pods that was bound.
  // While it is Running. Before that, after a failed start, or if it started past a limit, only while it holds any
  // room.
  bool has_slot = false;
  // Somebody else bound a pod of it while no slot was free. The limits still apply to it until the scheduler binds one.
  bool started_past_limit = false;

  // The user's accounts from its queue up to the root, then those of the one group that it is charged to, if any.
  absl::InlinedVector<Account*, 4> accounts;
  const Account* group_account = nullptr;  // The first of the group's.

  IndexedSet<Pod, &Pod::place_in_application> pods;
  Resources used;  // With placeholders.
  Shared<Resources> peak;
  Resources pending;
  Priorities priorities;           // Of its pending pods.
  Shared<Resources> never_ending;  // The part of `used` that no amount of waiting will free.
  std::size_t nominees = 0;        // Its pods that preempt or swap.
  std::size_t holds = 0;
  std::size_t terminating = 0;  // Its real pods that are being deleted, and are not overdue.
  // A pod has declared the gang anew. That pod and all after it wait for this application to end, and start the next.
  bool resubmitted = false;
  // In a queue that is ordered by size, while it has pending pods.
  Instant waiting_since = kNever;
  absl::btree_map<Duration, std::size_t> pending_limits;  // How many of those pods have each limit.
  bool has_waited_long = false;
  double expected_work = 0;  // Its share of the cluster, times seconds.

  Shared<Endings> endings;
  Shared<ResourceHistory> resource_history;
  UsageIntegral* integral = nullptr;             // The meter's, while it has pods on nodes.
  RecordDetail limited_by = RecordDetail::None;  // The limit on applications that was last recorded as stopping it.
  std::uint32_t place_in_queue = 0;

  const std::string& namespace_name() const { return originator->namespace_name; }
  std::optional<Instant> running_since() const {
    return state == ApplicationState::Running ? std::optional(history.back().at) : std::nullopt;
  }
  bool has_gang() const { return gang || pod_group; }
  SlotNeed slot_need() const {
    if (has_slot) return started_past_limit ? SlotNeed::OwnWithinLimits : SlotNeed::None;
    if (state != ApplicationState::Accepted && state != ApplicationState::Running) return SlotNeed::None;
    return holds != 0 ? SlotNeed::HeldSlot : SlotNeed::FreeSlot;
  }
  bool keeps_slot_without_room() const {
    return state == ApplicationState::Running && !failed_starts.any() && !started_past_limit;
  }
  bool has_real_pods() const { return pods.size() > (gang ? gang->placeholders : 0); }
  bool has_only_terminating_pods() const { return pods.size() == terminating + (gang ? gang->placeholders : 0); }
  bool is_gang_with_placed_pods() const { return has_gang() && !used.empty(); }
  bool has_placed_real_pods() const { return gang ? used != gang->used : !used.empty(); }
};

// What bears on an application's decisions, and its present pods do not show.
struct ApplicationPast {
  PodSpecPtr originator;
  Instant submitted;
  Instant waiting_since;
  std::optional<Instant> running_since;
  Instant last_member_arrival;  // Of a pod group.
  Instant gang_nominates_again_at;
  std::uint8_t gang_holds_let_go = 0;
};

inline const std::string& application_id_of(const Pod& pod) {
  return pod.application != nullptr ? pod.application->id : pod.spec->membership->application_id;
}

// How often a stalled hold of the pod's unit has been let go.
inline std::uint8_t& holds_let_go(Pod& pod) {
  return pod.is_placed_with_gang() ? pod.application->gang_holds_let_go : pod.holds_let_go;
}

// When a waiting pod may next preempt or hold room, apart from its age. Pods that are placed together answer as one.
inline Instant nominates_again_at(const Pod& pod) {
  const Application& application = *pod.application;
  const Instant own = pod.is_placed_with_gang()
                          ? application.gang_nominates_again_at
                          : std::max(pod.nominates_again_at, pod.failed_starts.nominates_again_at());
  return std::max(own, application.failed_starts.nominates_again_at());
}

}  // namespace alicorn::engine
