#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <vector>

#include "engine/queueing/pod_set.h"
#include "engine/queueing/sort_keys.h"

namespace alicorn::engine {

// Keeps the pod sets on offer sorted by queue, application and pod, so that the next one is found without sorting.
// Queues are repaired only when the next pod set is asked for: a batch of changes costs one repair for each queue
// touched.
class SchedulingOrder {
 public:
  // While a pod set is on offer, its first pod must not change. After either, its application must be filed.
  static void offer(PodSet& pod_set);
  static void withdraw(PodSet& pod_set);
  // Lists the application if it has a pod set on offer, and otherwise not. Most edits put back the pod set that they
  // took.
  void file(WaitingApplication& owner);
  void set_key(WaitingApplication& owner, ApplicationKey key);

  void path_changed(const Queue& leaf);
  void all_queues_changed() { all_stale_ = true; }
  void forget(const Queue& queue);

  PodSet* next();

 private:
  struct Level;
  struct ByQueueKey {
    bool operator()(const Level* a, const Level* b) const { return a != b && a->key < b->key; }
  };
  // A queue, with those of its applications and children that have a pod set on offer.
  struct Level {
    QueueKey key;
    Level* parent = nullptr;
    absl::btree_set<WaitingApplication*, ByApplicationKey> applications;
    absl::btree_set<Level*, ByQueueKey> children;
    std::size_t applications_below = 0;
    bool listed_in_parent = false;
    bool stale = false;
  };

  Level& level_of(const Queue& queue);
  void list(WaitingApplication& owner);
  void unlist(WaitingApplication& owner);
  void mark_stale(Level& level);
  void repair();

  absl::node_hash_map<const Queue*, Level> levels_;
  Level* root_ = nullptr;
  std::vector<Level*> stale_;
  bool all_stale_ = false;
};

}  // namespace alicorn::engine
