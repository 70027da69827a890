#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <utility>

#include "base/time.h"
#include "engine/state/pod.h"

namespace alicorn::engine {

// Which of the pods that wait for a pre-bind step are to be looked at: those that have been marked, and those whose
// deadlines have passed.
class PodReviews {
 public:
  using Pods = absl::btree_set<Pod*, OldestFirst>;

  void add(Pod& pod, Instant deadline) { deadlines_[{deadline, pod.serial}] = &pod; }
  void remove(Pod& pod, Instant deadline) {
    deadlines_.erase({deadline, pod.serial});
    marked_.erase(&pod);
  }

  void mark(Pod& pod) { marked_.insert(&pod); }
  void mark_all() { mark_until(kNever); }
  bool any_marked() const { return !marked_.empty(); }

  Pods take_due(Instant now) {
    mark_until(now);
    return std::exchange(marked_, {});
  }
  Instant next_deadline() const { return deadlines_.empty() ? kNever : deadlines_.begin()->first.first; }

 private:
  void mark_until(Instant time) {
    for (auto due = deadlines_.begin(); due != deadlines_.end() && due->first.first <= time; ++due) mark(*due->second);
  }

  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> deadlines_;  // With the pod's serial.
  Pods marked_;
};

}  // namespace alicorn::engine
