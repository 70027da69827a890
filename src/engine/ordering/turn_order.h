#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <vector>

#include "engine/ordering/lane.h"
#include "engine/ordering/sort_keys.h"

namespace alicorn::engine {

// Keeps the lanes on offer sorted by queue, application and pod, so that the next one is found without sorting.
// Queues are repaired only when the next lane is asked for: a batch of changes costs one repair for each queue touched.
class TurnOrder {
 public:
  // While a lane is on offer, its first pod must not change. After either, its application must be filed.
  static void offer(Lane& lane) { lane.contender->offered.insert(&lane); }
  static void withdraw(Lane& lane) { lane.contender->offered.erase(&lane); }
  // Lists the application if it has a lane on offer, and otherwise not. Most edits put back the lane that they took.
  void file(Contender& contender);
  void set_key(Contender& contender, ApplicationKey key);

  void path_changed(const Queue& leaf);
  void all_queues_changed() { all_stale_ = true; }
  void forget(const Queue& queue);

  Lane* next();

 private:
  struct Level;
  struct ByQueueKey {
    bool operator()(const Level* a, const Level* b) const { return a != b && a->key < b->key; }
  };
  // A queue, with those of its applications and children that have a lane on offer.
  struct Level {
    QueueKey key;
    Level* parent = nullptr;
    absl::btree_set<Contender*, ByApplicationKey> contenders;
    absl::btree_set<Level*, ByQueueKey> children;
    std::size_t contenders_below = 0;
    bool listed_in_parent = false;
    bool stale = false;
  };

  Level& level_of(const Queue& queue);
  void list(Contender& contender);
  void unlist(Contender& contender);
  void mark_stale(Level& level);
  void repair();

  absl::node_hash_map<const Queue*, Level> levels_;
  Level* root_ = nullptr;
  std::vector<Level*> stale_;
  bool all_stale_ = false;
};

}  // namespace alicorn::engine
