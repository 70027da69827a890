#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/report/unplaced_work.h"

namespace alicorn::engine {

// Maximums that are taken to be higher than they are. They change the shares that order queues.
using RaisedMaximums = absl::flat_hash_map<const Queue*, Resources>;

// Goes through the waiting units below a queue in the order in which a pass would offer them room, and changes nothing.
// The order follows the shares and priorities as the caller takes units.
class OrderWalk {
 public:
  struct Job {
    ApplicationKey key;
    Resources used;
    Priorities priorities;
    std::vector<UnplacedUnits> work;  // The next is last.

    const Application& application() const { return *key.application; }
  };

  // DaemonSets of tenants pass only the pods of their own queue and namespace, so the order is that which `pod` meets.
  OrderWalk(const Queue& top, const Pod& pod, const Backlog& backlog, const RaisedMaximums& raised);

  // The job whose turn it is. Null once no work is left.
  Job* next();
  // These two end that turn: so many of its next units are placed, or all of them are refused.
  void place(Job& job, std::int64_t count);
  void refuse(Job& job);
  // Counts that much as used in the queue and those above it, ahead of the end of a turn in or below it.
  void charge(const Queue& queue, const Resources& size);
  // Whether queues have had to take turns, so that the order depends on their maximums.
  bool has_compared_queues() const { return has_compared_queues_; }

 private:
  struct Level;
  struct ByKey {
    bool operator()(const Level* a, const Level* b) const { return a->key < b->key; }
  };
  struct Level {
    QueueKey key;
    Resources used;
    Resources pending;
    Level* parent = nullptr;
    Priorities priorities;
    std::optional<std::int32_t> priority;             // What it shows its parent.
    absl::btree_set<Level*, ByKey> children;          // Those with work.
    std::vector<const ApplicationKey*> applications;  // A heap. A key is the backlog's until its job's first turn.
    bool is_listed = false;                           // Among its parent's children.

    bool has_work() const { return !applications.empty() || !children.empty(); }
  };

  Level& add_level(const Queue& queue, Level* parent);
  bool passes_order(const PodSet& pod_set) const;
  bool passes_next(const Job& job) const { return !job.work.empty() && passes_order(*job.work.back().pod_set); }
  void add_passing(Job& job);
  Job& job_of(const ApplicationKey& key);
  void end_turn(Job& job);
  void refresh(Level& level);
  double share_of(const Level& level) const;

  const Pod& pod_;
  const Backlog& backlog_;
  const RaisedMaximums& raised_;
  absl::node_hash_map<const Queue*, Level> levels_;
  absl::node_hash_map<const Application*, Job> jobs_;
  std::vector<Job*> passing_;  // A heap of the jobs whose next units pass the order. They are in no level.
  Level& top_;
  bool has_compared_queues_ = false;
};

}  // namespace alicorn::engine
