#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "config/configuration.h"
#include "model/application_state.h"
#include "model/cause.h"
#include "model/ending.h"
#include "model/expected_end.h"
#include "model/gang.h"
#include "model/node.h"
#include "model/node_usage.h"
#include "model/nomination.h"
#include "model/pod.h"
#include "model/resource_claim.h"
#include "model/start_estimate.h"

// A copy of the engine's state that any thread may read. Rows refer to each other by their index in the view.
// Totals leave out the resources that are at zero.
namespace alicorn {

using RowIndex = std::uint32_t;

// The priority of an application or queue with nothing pending.
constexpr std::int32_t kNoPriority = std::numeric_limits<std::int32_t>::min();

// Why the pending pods of one class wait.
struct WaitRow {
  std::string headline;  // YuniKorn's fixed words for this cause, if it has any. Clients match on them.
  std::string message;   // The cause, with its numbers.
  Instant last_checked;
  std::uint64_t checks = 0;
  bool attempted = false;  // The pods got past the application counts and the user's limits.
  Cause cause = Cause::None;
};

// A pod's part in its unit's nomination.
struct NominationRow {
  NominationKind kind = NominationKind::Hold;
  std::uint64_t serial = 0;         // The same for all pods of the unit. Lower is older.
  std::optional<RowIndex> node;     // Unset if only quota is held.
  bool takes_room = false;          // The pod's size is charged to the node.
  std::vector<PodSpecPtr> victims;  // Those that have yet to go. Of a gang, only the first pod lists them.
  // Of a hold.
  std::size_t quotas = 0;  // How many it holds: those of its user and group, and then of its queues from the leaf up.
  bool has_topology = false;
  bool stalled = false;
  std::optional<ExpectedEnd> planned_start;  // When the last pod in its way ends.
};

// A ResourceClaim of a placed pod.
struct ClaimRow {
  std::string key;  // "namespace/name"
  std::shared_ptr<const DeviceAllocation> allocation;
};

struct PodRow {
  PodSpecPtr spec;
  std::optional<RowIndex> application;
  std::optional<RowIndex> node;
  std::optional<RowIndex> wait;
  Instant placed_at;
  bool originator = false;
  bool in_minimum = false;  // It waits, and is placed together with the rest of its pod group's minimum.
  bool asked_for_nodes = false;
  bool backing_off = false;                   // After a refused bind.
  std::vector<VolumeChoice> awaited_volumes;  // The pod has a node, and is bound once these are.
  std::optional<NominationRow> nomination;    // Only while it is pending.
  std::optional<Instant> took_over;           // When the placeholder that it replaced was created.
  std::optional<Duration> run_limit;          // Its own, or its Job's.
  std::optional<Instant> borrowed_until;      // It started in room that was held for another.
  DeletionReason deletion = DeletionReason::None;
  bool overdue = false;  // The pod should have gone by now, so nothing counts on its room.
  // Only while it is placed.
  bool backfilled = false;                  // It started in held room, by its limit or on a guess.
  std::optional<ExpectedEnd> expected_end;  // Unset if there is no telling.
  std::vector<ClaimRow> claims;
};

struct TaskGroupRow {
  std::string name;
  ResourceMap size;
  std::int64_t members = 0;
  std::int64_t placed = 0;  // Placeholders that hold room now.
  // Placeholders ever seen, and the two ways in which one ends.
  std::int64_t count = 0;
  std::int64_t replaced = 0;
  std::int64_t timed_out = 0;
  // Its real pods, but for those that are terminating.
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::int64_t succeeded = 0;
};

struct GangRow {
  GangPhase phase = GangPhase::Forming;
  GangStyle style = GangStyle::Soft;
  std::optional<Instant> deadline;  // Unset if nothing will time out.
  std::vector<TaskGroupRow> groups;
};

enum class PodGroupPhase : std::uint8_t {
  Invalid,     // Its object is missing or malformed.
  Incomplete,  // Too few of its members exist.
  Waiting,     // Its minimum exists, and waits for room.
  Starting,    // Some members have nodes, and the rest of the minimum is being bound or is yet to be created.
  Running,
  Degraded,  // It has lost a member of its minimum.
  Ended,     // No member runs or waits.
};

// For the API and for metric labels.
std::string_view name_of(PodGroupPhase phase);

// Room on a node that is kept for a lost member's replacement.
struct KeptRoomRow {
  std::string node;
  ResourceMap size;
};

struct PodGroupRow {
  PodGroupApi api = PodGroupApi::Coscheduling;
  std::string name;
  PodGroupPhase phase = PodGroupPhase::Ended;
  std::string fault;  // While it is Invalid.
  std::int64_t minimum = 0;
  ResourceMap min_resources;
  // Members, but for those that are terminating.
  std::int64_t placed = 0;
  std::int64_t waiting = 0;
  std::int64_t succeeded = 0;  // Those that count towards the minimum. Once it has ended, all.
  std::vector<KeptRoomRow> kept_room;
  ResourceMap kept_quota;             // For replacements, and for the rest of `min_resources`.
  std::optional<Instant> release_at;  // When its members are deleted, unless it is whole by then.
};

// Resource units times whole seconds, by the instance type of the nodes. An allocation is added when it ends.
using ResourceSeconds = SortedMap<ResourceMap>;

struct ResourceHistory {
  ResourceSeconds usage;
  ResourceSeconds preempted;
  ResourceSeconds placeholders;
};

// What one placement rule did with an application.
struct RuleOutcome {
  std::string rule;
  std::string outcome;
};

// A pod of ours that waits outside any application, and so asks for no quota yet.
struct UnadmittedPod {
  PodSpecPtr spec;
  Cause cause = Cause::Admission;
  std::string why;
};

struct ApplicationRow {
  std::string id;  // The one that its pods give, with a suffix if another application had that first.
  std::string namespace_name;
  std::string queue;  // Empty if it was rejected.
  User user;
  std::string charged_group;  // Empty if no group limit applies.
  ApplicationState state = ApplicationState::New;
  std::vector<StateChange> history;
  std::string rejection;
  std::vector<RuleOutcome> placement;  // Only if it was rejected.
  PodSpecPtr rejected_pod;             // The latest that was: only its name, application and requests.
  ResourceHistory resource_history;
  Instant created;  // When its first pod was, by the API server's clock.
  Instant submitted;
  std::optional<Instant> started;  // When it last became Running.
  std::optional<Instant> finished;
  std::optional<GangRow> gang;
  std::optional<PodGroupRow> pod_group;
  bool has_slot = false;            // Whether it counts against the limits on running applications.
  bool started_past_limit = false;  // By a pod that somebody else bound. Those limits still hold its others.
  ResourceMap used;                 // Without placeholders.
  ResourceMap peak;                 // Of its real pods or of its placeholders, whichever was higher.
  ResourceMap pending;
  std::int32_t priority = kNoPriority;
  std::vector<RowIndex> pods;             // Pending and placed, oldest first.
  std::optional<StartEstimate> estimate;  // While a pod of it waits.

  std::string first_pod;         // Its name.
  std::optional<Ending> ending;  // Once no real pod of it runs or waits.
  EndedPods ended_pods;

  // As in QueueRow.
  ResourceMap demand;
  std::size_t waiting_pods = 0;
  std::map<Cause, std::size_t> waiting_by_cause;
  std::vector<UnadmittedPod> unadmitted;  // Oldest first.
};

// What one user or group holds in a queue's subtree.
struct UsageRow {
  std::string name;
  ResourceMap used;
  std::vector<RowIndex> running_applications;
  ResourceMap max;
  std::uint64_t max_applications = 0;
  SortedMap<std::size_t> held_pods;  // The waiting pods that this limit refuses, by resource or "applications".
};

// Since the start, or since the queue was made.
struct Counters {
  std::uint64_t allocated = 0;  // Pods.
  std::uint64_t released = 0;
  std::uint64_t completed = 0;  // Applications.
  std::uint64_t failed = 0;
};

struct ClusterCounters : Counters {
  std::uint64_t applications_accepted = 0;
  std::uint64_t applications_rejected = 0;
  std::uint64_t pods_rejected = 0;
  std::uint64_t binds_refused = 0;
  std::uint64_t nodes_removed = 0;
  std::uint64_t nominations_made = 0;
  // Pod groups whose members were all deleted.
  std::uint64_t groups_preempted = 0;
  std::uint64_t groups_timed_out = 0;
  std::uint64_t groups_rolled_back = 0;
};

// What one user's pods of one namespace have held in one queue, those that still run included. The sums by queue, and
// by queue and user, only grow.
struct MeterRow {
  std::string queue;
  std::string user;  // Empty for users who have been forgotten.
  Instant since;     // The earliest bind that counts. For a pod found running, that is before the start.
  SortedMap<double> resource_seconds;  // In the resources' own units: millicores, bytes.
  std::string namespace_name;          // Empty for namespaces that have been forgotten.
};

struct QueueRow {
  std::string path;
  std::optional<RowIndex> parent;
  std::vector<RowIndex> children;  // By name.
  bool is_leaf = true;
  bool is_managed = true;
  bool draining = false;
  Quota quota;  // The root's max is the capacity of all nodes.
  QueueProperties properties;
  std::shared_ptr<const ChildTemplate> child_template;
  ResourceMap used;
  ResourceMap pending;
  ResourceMap preempting;
  ResourceMap headroom;
  std::int32_t priority = kNoPriority;
  std::uint64_t running_applications = 0;
  std::vector<std::string> starting_applications;  // Not yet Running, but they hold a slot. Sorted.
  std::optional<double> decayed_share;             // Only if that orders it among its siblings.
  // What waits, as people count it, and not in a view of queues alone. `pending` has both a gang's member and the
  // placeholder that waits in its stead, and these have one of them.
  ResourceMap demand;
  std::size_t waiting_pods = 0;  // With unadmitted pods, each in the nearest queue to the one that it is likely to get.

  // Not in a view of queues alone. These five leave out the queues below.
  Counters counters;
  std::map<ApplicationState, std::size_t> applications_by_state;  // Live ones; no zeros.
  std::map<PodGroupPhase, std::size_t> pod_groups_by_phase;       // No zeros.
  std::map<Cause, std::size_t> waiting_by_cause;                  // Pods; no zeros.
  std::optional<Instant> oldest_waiting;                          // When that pod was created.

  // Only in a full view.
  std::vector<RowIndex> applications;
  std::vector<UsageRow> users;  // By name.
  std::vector<UsageRow> groups;
};

// A device that a ResourceSlice publishes.
struct DeviceRow {
  DeviceId id;
  bool in_use = false;
  bool is_tainted = false;
  bool is_usable = true;  // False if its pool is incomplete or invalid, or it needs a feature that we lack.
};

struct NodeRow {
  std::shared_ptr<const NodeSpec> spec;
  ResourceMap allocated;  // By our pods.
  ResourceMap occupied;   // By those of other schedulers.
  ResourceMap free;       // May be negative. Nominations are not deducted.
  std::vector<RowIndex> pods;
  std::vector<RowIndex> nominees;
  std::vector<PodSpecPtr> foreign_nominees;  // Unbound pods that other schedulers have nominated for it.
  std::vector<DeviceRow> devices;            // Its own, not those on the network. Only in a full view.
};

// Each has all that the one before has. A summary counts the nodes and what waits, totals add a row for each node, and
// a full view one for each application and pod.
enum class ViewScope : std::uint8_t { Queues, Summary, Totals, Full };
constexpr std::size_t kViewScopes = 4;

struct ClusterView {
  std::shared_ptr<const Configuration> configuration;  // Null until one has been loaded, and then all else is empty.
  Instant started;
  Instant now;
  bool synced = false;
  std::size_t node_count = 0;
  std::size_t allocation_count = 0;                               // Our pods that count in a queue.
  std::map<ApplicationState, std::size_t> applications_by_state;  // Live, finished and rejected; no zeros.
  std::vector<QueueRow> queues;                                   // The root first, and a parent before its children.

  // Not in a view of queues alone.
  ClusterCounters counters;
  ResourceMap occupied;          // By the pods of other schedulers, on all nodes.
  std::vector<MeterRow> meters;  // By queue, user and namespace. They outlast their queues.
  std::size_t cordoned_nodes = 0;
  NodeUsage node_usage;

  std::vector<NodeRow> nodes;  // By name, and not in a summary. With their pods only in a full view.

  // Only in a full view.
  std::vector<ApplicationRow> applications;                     // The live ones, by id.
  std::vector<std::shared_ptr<const ApplicationRow>> finished;  // Oldest first.
  std::vector<std::shared_ptr<const ApplicationRow>> rejected;
  std::vector<ApplicationRow> unadmitted;  // Those that have only unadmitted pods, and are New or Rejected.
  std::vector<PodRow> pods;
  std::vector<WaitRow> waits;
};

}  // namespace alicorn
