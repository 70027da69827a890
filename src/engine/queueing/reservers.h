#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

// Reservers that wait for nothing but room, and differ only in their nodes. While those do not change, the first
// answers for all.
struct Sleepers {
  absl::btree_map<const WaitingApplication*, absl::btree_set<Pod*, OldestFirst>, ByApplicationKey> pods;
  std::uint32_t place = 0;

  Pod* first() const { return pods.empty() ? nullptr : *pods.begin()->second.begin(); }
};

using Dormitory = Interned<ClassKey, Sleepers>;

// The pods that hold a reservation. In a busy cluster every node has one, and nearly all are asleep.
class Reservers {
 public:
  // The pod must be in its pod set for both.
  void add(Pod& pod) { awake_[pod.nomination->serial] = &pod; }
  void remove(Pod& pod);

  void put_to_sleep(Pod& pod);
  // Does nothing for a pod that is not asleep.
  void wake(Pod& pod);

  // Oldest nomination first.
  std::vector<Pod*> awake() const;
  std::vector<Dormitory> dormitories() const;
  bool any_asleep() const { return !asleep_.empty(); }
  std::size_t size() const { return awake_.size() + asleep_.size(); }

  // Calls `change`, and keeps the application's sleepers in order.
  template <typename Change>
  void change_key(const WaitingApplication& owner, Change change) {
    std::vector<std::pair<Sleepers*, decltype(Sleepers::pods)::node_type>> moving;
    for (Sleepers* sleepers : owner.sleepers) {
      if (sleepers->pods.size() > 1) moving.emplace_back(sleepers, sleepers->pods.extract(&owner));
    }
    change();
    for (auto& [sleepers, pods] : moving) sleepers->pods.insert(std::move(pods));
  }

 private:
  Interner<ClassKey, Sleepers> dormitories_;
  IndexedSet<Sleepers, &Sleepers::place> in_use_;
  absl::btree_map<std::uint64_t, Pod*> awake_;  // By the nomination's serial.
  absl::flat_hash_map<const Pod*, Dormitory> asleep_;
};

}  // namespace alicorn::engine
