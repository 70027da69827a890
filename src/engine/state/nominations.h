#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

class State;

// When a pod that is leaving should have gone. Never, if its deletion has not started or it is overdue already.
Instant overdue_at(const Pod& pod);

// The life of nominations, and of the departures that they wait for.
class Nominations {
 public:
  // A pod that is still there this long after its grace period is overdue. No grace period counts for more than an
  // hour.
  static constexpr Duration kPatience = std::chrono::seconds(30);
  static constexpr Duration kLongestGrace = std::chrono::hours(1);

  explicit Nominations(State& state) : state_(state) {}

  // Oldest first.
  std::vector<Pod*> holders(NominationKind kind) const;
  std::vector<Pod*> preempted() const;

  // Replaces any nomination that the pod has.
  void make(Pod& pod, NominationKind kind, Node& node, std::vector<Pod*> victims);
  // Every nomination ends here. Victims whose deletion has not been sent are spared.
  void end(Pod& pod);

  // Decides that the pod is to be deleted.
  void mark_for_deletion(Pod& pod, DeletionReason deletion);
  // Starts its clock, once the first write is on its way.
  void start_deletion(Pod& pod);

  void expire();
  Instant next_expiry() const { return due_.empty() ? kNever : due_.begin()->first.first; }

 private:
  friend class State;

  void count(Pod& pod);
  void uncount(const Pod& pod);
  // Before the pod leaves its application or changes its node.
  void detach(Pod& pod);
  // Its room is no longer wanted.
  void release_victim(Pod& victim);
  void cancel_deletion(Pod& victim);
  void drop_if_overdue(Pod& pod);

  State& state_;
  absl::btree_map<std::pair<NominationKind, std::uint64_t>, Pod*> holders_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> due_;  // By when each is overdue, and its serial.
  absl::btree_map<std::uint64_t, Pod*> preempted_;
  std::uint64_t made_ = 0;
};

}  // namespace alicorn::engine
