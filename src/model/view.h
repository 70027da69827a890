#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "config/configuration.h"
#include "model/application_state.h"
#include "model/node.h"
#include "model/pod.h"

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
  bool attempted = false;  // They got past the application counts and the user's limits.
};

struct PodRow {
  PodSpecPtr spec;
  std::optional<RowIndex> application;
  std::optional<RowIndex> node;
  std::optional<RowIndex> wait;
  Instant placed_at;
  bool originator = false;
  bool asked_for_nodes = false;
  bool paused = false;                        // Sitting out the back-off after a refused bind.
  std::vector<VolumeChoice> awaited_volumes;  // It has a node, and is bound once these are.
};

struct ApplicationRow {
  std::string id;
  std::string queue;  // Empty if it was rejected.
  User user;
  std::string charged_group;  // Empty if no group limit applies.
  ApplicationState state = ApplicationState::New;
  std::vector<StateChange> history;
  std::string rejection;
  Instant submitted;
  std::optional<Instant> started;  // When it last became Running.
  std::optional<Instant> finished;
  ResourceMap used;
  ResourceMap peak;
  ResourceMap pending;
  std::int32_t priority = kNoPriority;
  std::vector<RowIndex> pods;  // Pending and placed, oldest first.
};

// What one user or group holds in a queue's subtree.
struct UsageRow {
  std::string name;
  ResourceMap used;
  std::vector<RowIndex> running_applications;
  ResourceMap max;
  std::uint64_t max_applications = 0;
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
  ResourceMap headroom;
  std::int32_t priority = kNoPriority;
  std::uint64_t running_applications = 0;

  // Only in a full view.
  std::vector<RowIndex> applications;
  std::vector<UsageRow> users;  // By name.
  std::vector<UsageRow> groups;
};

struct NodeRow {
  std::shared_ptr<const NodeSpec> spec;
  ResourceMap allocated;  // By our pods.
  ResourceMap occupied;   // By those of other schedulers.
  ResourceMap free;       // May be negative.
  std::vector<RowIndex> pods;
};

enum class ViewScope : std::uint8_t { Queues, Full };

struct ClusterView {
  std::shared_ptr<const Configuration> configuration;  // Null until one has been loaded, and then all else is empty.
  Instant started;
  Instant now;
  bool synced = false;
  std::size_t node_count = 0;
  std::size_t allocation_count = 0;                               // Our pods that count in a queue.
  std::map<ApplicationState, std::size_t> applications_by_state;  // Live, finished and rejected; no zeros.
  std::vector<QueueRow> queues;                                   // The root first, and a parent before its children.

  // Only in a full view.
  std::vector<ApplicationRow> applications;                     // The live ones, by id.
  std::vector<std::shared_ptr<const ApplicationRow>> finished;  // Oldest first.
  std::vector<std::shared_ptr<const ApplicationRow>> rejected;
  std::vector<NodeRow> nodes;  // By name.
  std::vector<PodRow> pods;
  std::vector<WaitRow> waits;
};

}  // namespace alicorn
