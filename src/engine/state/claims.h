#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

class State;

// When a pod that is leaving should have gone. Never, if its exit has not started or it is overdue already.
Instant overdue_at(const Pod& pod);

// The life of claims, and of the departures that they wait for.
class Claims {
 public:
  // A pod that is still there this long after its grace period is overdue. No grace period counts for more than an
  // hour.
  static constexpr Duration kPatience = std::chrono::seconds(30);
  static constexpr Duration kLongestGrace = std::chrono::hours(1);

  explicit Claims(State& state) : state_(state) {}

  // Oldest first.
  std::vector<Pod*> holders(ClaimKind kind) const;
  std::vector<Pod*> preempted() const;

  // Replaces any claim that the pod has.
  void make(Pod& pod, ClaimKind kind, Node& node, std::vector<Pod*> victims);
  // Every claim ends here. Victims whose deletion has not been sent are spared.
  void end(Pod& pod);

  // Decides that the pod is to be deleted.
  void dismiss(Pod& pod, Exit exit);
  // Starts its clock, once the first write is on its way.
  void start_exit(Pod& pod);

  void expire();
  Instant next_expiry() const { return due_.empty() ? kNever : due_.begin()->first.first; }

 private:
  friend class State;

  void count(Pod& pod);
  void uncount(const Pod& pod);
  // Before the pod leaves its application or changes its node.
  void untie(Pod& pod);
  // Its room is no longer wanted.
  void reprieve(Pod& victim);
  void spare(Pod& victim);
  void write_off_if_overdue(Pod& pod);

  State& state_;
  absl::btree_map<std::pair<ClaimKind, std::uint64_t>, Pod*> holders_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> due_;  // By when each is overdue, and its serial.
  absl::btree_map<std::uint64_t, Pod*> preempted_;
  std::uint64_t made_ = 0;
};

}  // namespace alicorn::engine
