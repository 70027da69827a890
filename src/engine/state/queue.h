#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/indexed_set.h"
#include "base/resources.h"
#include "config/queue_file.h"
#include "engine/state/application.h"
#include "engine/state/priorities.h"
#include "model/view.h"

namespace alicorn::engine {

struct Queue;

using MeanUse = std::vector<std::pair<ResourceName, double>>;

enum class AccountKind : std::uint8_t { User, Group };

// What a queue's subtree, or one user or group in it, holds and may hold.
struct QuotaUsage {
  std::uint64_t max_applications = 0;
  std::uint64_t running = 0;       // Applications that have a slot.
  std::vector<Nomination*> holds;  // Each counts as used for the units that it binds.
  Resources max;                   // For the root, the capacity of all nodes.

  Resources used;
  Resources nominated;                             // By pods that wait for their victims. It counts as used.
  Resources never_ending;                          // The part of `used` that no amount of waiting will free.
  Resources leaving;                               // The part of `used` that will soon be free.
  Resources borrowed;                              // The part of `used` that pods have on a loan.
  absl::btree_map<Instant, Resources> limit_ends;  // The parts of `used` by when their limits end. Not for the root.

  Total taken(const ResourceName& resource) const { return used[resource] + nominated[resource]; }
};

// One user's or group's part in a queue. It lasts while an application is charged to it.
struct Account : QuotaUsage {
  Queue* queue = nullptr;
  AccountKind holder = AccountKind::User;
  std::string name;
  SharedText shared_name;
  std::uint64_t applications = 0;
  double past_share = 0;  // Of a user in a leaf that has a half-life.

  bool limited() const { return !max.empty() || max_applications != 0; }
};

// A reload can turn a leaf into a parent or back, so any queue may hold both applications and children.
struct Queue : QuotaUsage {
  std::string path;
  SharedText shared_path = path;
  Queue* parent = nullptr;
  std::map<std::string, std::unique_ptr<Queue>, std::less<>> children;  // By path.
  IndexedSet<Application, &Application::place_in_queue> applications;
  std::map<std::pair<AccountKind, std::string>, Account> accounts;

  std::shared_ptr<const QueueConfig> config;       // Null for a dynamic queue. A draining one keeps its last.
  std::shared_ptr<const ChildTemplate> made_from;  // What a dynamic leaf was made from, if anything.
  std::string quota_namespace;                     // The namespace whose annotations set a dynamic leaf's quota.
  bool used_by_namesake = false;                   // The namespace that it is named after has had an application here.
  bool is_leaf = true;
  bool draining = false;
  QueueProperties properties;
  Resources guaranteed;

  std::size_t held_nodes = 0;  // By the holds of its own applications.
  // After a hold has been let go, no unit of that size holds room until then. Otherwise the next would take its place.
  std::vector<std::pair<Resources, Instant>> hold_pauses;
  // Lies as far ahead as a hold whose unit went had gained nothing. A new hold has that much less time before it
  // stalls, or gangs that time out one after another could keep the room for ever.
  Instant held_in_vain_until;

  // Only below a parent that has a half-life: the mean of its use, with each second weighted by its age.
  MeanUse past_use;

  Counters counters;

  std::uint32_t place_among_children_in_use = 0;
  IndexedSet<Queue, &Queue::place_among_children_in_use> children_in_use;  // Those with placed pods.
  Resources pending;
  Priorities priorities;                 // Of its own applications' pending pods, and of its children.
  Priorities running_priorities;         // Of its own applications' placed pods.
  std::optional<std::int32_t> priority;  // What it shows its parent. Unset while nothing is pending.
};

// The lowest queue that is, or is above, both.
inline const Queue& common_ancestor(const Queue& a, const Queue& b) {
  const Queue* ours = &a;
  for (const Queue* theirs = &b; ours != theirs;) {
    const Queue*& deeper = ours->path.size() > theirs->path.size() ? ours : theirs;
    deeper = deeper->parent;
  }
  return *ours;
}

inline bool is_within(const Queue& queue, const Queue& subtree) { return &common_ancestor(queue, subtree) == &subtree; }

// A priority in `queue` as `ancestor` sees it, through the offsets and fences between them.
inline std::int64_t carried_up(std::int64_t priority, const Queue& queue, const Queue* ancestor) {
  for (const Queue* level = &queue; level != ancestor; level = level->parent) {
    priority = (level->properties.priority_fence ? 0 : priority) + level->properties.priority_offset;
  }
  return priority;
}

// For `for (Queue& queue : PathToRoot(leaf))`.
template <typename QueueType>
class PathToRoot {
 public:
  struct Iterator {
    QueueType* queue;
    QueueType& operator*() const { return *queue; }
    void operator++() { queue = queue->parent; }
    bool operator==(const Iterator&) const = default;
  };

  explicit PathToRoot(QueueType& start) : start_(&start) {}
  Iterator begin() const { return {start_}; }
  Iterator end() const { return {nullptr}; }

 private:
  QueueType* start_;
};

// What a queue's use of a resource is measured against: its guarantee, or else the nearest maximum.
std::optional<Total> share_base(const Queue& queue, const ResourceName& resource, const auto& max_of) {
  if (const std::optional<Total> guaranteed = queue.guaranteed.find(resource)) return guaranteed;
  for (const Queue& level : PathToRoot(queue)) {
    if (const std::optional<Total> max = max_of(level).find(resource)) return max;
  }
  return std::nullopt;
}

inline std::optional<Total> share_base(const Queue& queue, const ResourceName& resource) {
  return share_base(queue, resource, std::mem_fn(&Queue::max));
}

// Whether the queue file names the queue.
inline bool is_listed(const Queue& queue) { return queue.config && !queue.draining; }

inline const Queue& root_above(const Queue& queue) {
  const Queue* root = &queue;
  while (root->parent != nullptr) root = root->parent;
  return *root;
}

// The application's accounts, and then its queues from the leaf up. Limits are checked in this order.
inline absl::InlinedVector<QuotaUsage*, 16> quotas_of(const Application& application) {
  absl::InlinedVector<QuotaUsage*, 16> quotas(application.accounts.begin(), application.accounts.end());
  for (Queue& queue : PathToRoot(*application.queue)) quotas.push_back(&queue);
  return quotas;
}

}  // namespace alicorn::engine
