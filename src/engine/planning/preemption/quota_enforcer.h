#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/state/state.h"

namespace alicorn::engine {

// Brings a queue back towards its maximum once it has been over it for its quota.preemption.delay. It never takes a
// queue below the maximum, so one whose pods are all larger than the excess stays over.
class QuotaEnforcer {
 public:
  struct Cut {
    const Queue* queue;
    std::vector<Pod*> victims;
  };

  explicit QuotaEnforcer(const State& state) : state_(state) {}

  void reconfigure();
  // The next cut that is due, from the root down. Its victims must be marked for deletion before the next call.
  std::optional<Cut> next_cut();
  Instant next_deadline() const { return next_deadline_; }

 private:
  struct LimitedQueue {
    const Queue* queue = nullptr;
    Instant over_since = kNever;
    // After a cut: it is not repeated unless the maximum changes or the excess grows.
    Resources enforced_max;
    Resources excess_left;
    Instant next_victim_of_age = kNever;  // When a pod that the last cut spared for its minRuntime may go.
  };

  Instant deadline_of(LimitedQueue& limited) const;
  void cut(const Queue& queue, const Resources& target, std::vector<Pod*>& victims, Instant& next_of_age) const;

  const State& state_;
  absl::btree_map<std::string, LimitedQueue> limited_queues_;  // By path, so a parent comes before its children.
  Instant next_deadline_ = kNever;
  std::uint64_t changes_seen_ = 0;
};

}  // namespace alicorn::engine
