#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

class State;

// When a pod that is leaving should have gone. Never, if its deletion has not started or it is overdue already.
Instant overdue_at(const Pod& pod);

std::vector<Placement> placements_of(const Nomination& nomination);
// How many nodes the hold would be on after these moves of its pods.
std::size_t count_nodes_after(const Nomination& hold, std::span<const Placement> moves);

// The life of nominations, and of the departures that they wait for.
class Nominations {
 public:
  // A pod that is still there this long after its grace period is overdue. No grace period counts for more than an
  // hour.
  static constexpr Duration kPatience = std::chrono::seconds(30);
  static constexpr Duration kLongestGrace = std::chrono::hours(1);
  static constexpr std::uint8_t kMostHoldsLetGo = 6;  // That are counted for one unit.

  explicit Nominations(State& state) : state_(state) {}

  // Oldest first.
  std::vector<Nomination*> of_kind(NominationKind kind) const;
  std::vector<Pod*> preempted() const;
  // The holds that have a planned start.
  const std::vector<Nomination*>& planned() const { return planned_; }
  std::uint64_t plans_made() const { return plans_made_; }
  bool has(NominationKind kind) const {
    const auto first = nominations_.lower_bound({kind, 0});
    return first != nominations_.end() && first->first.first == kind;
  }

  // Replaces any nomination that the pods have. `hold` is read only for that kind.
  void make(NominationKind kind, std::span<const Placement> placements, std::vector<Pod*> victims, Hold hold = {});
  // Every nomination ends here. Victims whose deletion has not been sent are spared.
  void end(Nomination& nomination);
  // Ends the nomination that the pod is in, if any.
  void end_for(const Pod& pod);
  // Replaces the pod group's kept room. By default it keeps nothing.
  void keep_room(Application& group, Resources quota = {}, std::vector<KeptRoom> on_nodes = {});
  void move_hold(Nomination& hold, std::span<const Placement> placements);
  void replan_hold(Nomination& hold, std::span<const Placement> all_placements);
  void record_gain(Nomination& hold, double shortfall);
  void mark_stalled(Nomination& hold);
  void plan_start(Nomination& hold, StartPlan plan);
  // Ends a stalled hold, and pauses its queue's holds of that size for the stall time-out.
  void let_go(Nomination& hold);
  // Makes the nomination of another scheduler's pod follow its status.
  void follow_foreign(Pod& pod);

  // Decides that the pod is to be deleted.
  void mark_for_deletion(Pod& pod, DeletionReason deletion);
  // Starts the clock of the deletion, once the first write is on its way.
  void start_deletion(Pod& pod);

  void expire();
  Instant next_expiry() const { return due_.empty() ? kNever : due_.begin()->first.first; }

 private:
  friend class State;

  void count(Pod& pod);
  void uncount(const Pod& pod);
  // Before the pod leaves its application or changes its node.
  void detach(Pod& pod);
  // Before a pod that may be in a hold goes without having started.
  void abandon_hold_of(const Pod& pod);
  // The victim's room is no longer wanted.
  void release_victim(Pod& victim);
  void cancel_deletion(Pod& victim);
  void drop_if_overdue(Pod& pod);

  State& state_;
  absl::btree_map<std::pair<NominationKind, std::uint64_t>, std::unique_ptr<Nomination>> nominations_;
  absl::btree_map<std::pair<Instant, std::uint64_t>, Pod*> due_;  // By when each is overdue, and its serial.
  absl::btree_map<std::uint64_t, Pod*> preempted_;
  std::vector<Nomination*> planned_;
  std::uint64_t plans_made_ = 0;
};

}  // namespace alicorn::engine
