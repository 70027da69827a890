#pragma once

#include <cstdint>
#include <optional>

#include "engine/commit/binder.h"
#include "engine/commit/committer.h"
#include "engine/gangs/pod_group_controller.h"
#include "engine/planning/backfill/backfill_order.h"
#include "engine/planning/planner.h"
#include "engine/queueing/backlog.h"
#include "engine/rechecks.h"
#include "engine/report/wait_events.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Decides for waiting units, one at a time and in order, until every class is refused or the bind window is full. Units
// that preempt or swap come first, so that the room that was freed for them reaches nobody else. Held room is
// lent last.
class Pass {
 public:
  Pass(const State& state, Backlog& backlog, NodeIndex& index, Planner& planner, Committer& committer,
       const Binder& binder, PodGroupController& pod_groups, WaitEvents& wait_events, Probe* probe)
      : state_(state),
        backlog_(backlog),
        index_(index),
        planner_(planner),
        committer_(committer),
        binder_(binder),
        pod_groups_(pod_groups),
        wait_events_(wait_events),
        probe_(probe),
        rechecks_(state, backlog, planner, index),
        backfill_order_(state, backlog, index) {}

  enum class End : std::uint8_t { AtRest, WindowFull, Yielded };
  End run();

  // When a search for lent room that was put off is due.
  Instant next_backfill() const { return backfill_retry_; }
  void forget_backfill() { backfilled_at_.reset(); }

 private:
  static constexpr int kDecisionsPerStep = 4096;
  // Each kind of class has a budget of its own in a step, so that an urgent pod never waits for the refused ones.
  static constexpr std::uint64_t kVisitsForRefused = 250'000;
  static constexpr std::uint64_t kVisitsForOpen = 150'000;

  End decide_open_classes();

  bool can_put_off(const Pod& pod);
  void decide(const PodSet& pod_set);
  void decide_in_order(const PodSet& pod_set);
  bool decide_daemons_ahead_of(const Plan& plan);  // Returns whether there were any.
  void carry_out(const PodSet& pod_set, Decision& decision);
  void commit(const Plan& plan);
  // Each returns whether it has started a unit.
  bool backfill_any();
  bool backfill_ahead_of(const PodSet& pod_set, const Plan& plan);
  bool backfill(Pod& pod);

  // Each returns whether its events had happened since it was last called.
  bool decide_nominations();
  bool recheck_after_any_event();

  const State& state_;
  Backlog& backlog_;
  NodeIndex& index_;
  Planner& planner_;
  Committer& committer_;
  const Binder& binder_;
  PodGroupController& pod_groups_;
  WaitEvents& wait_events_;
  Probe* probe_;

  Rechecks rechecks_;
  WorkBudget budget_{index_.work(), 0};
  BackfillOrder backfill_order_;
  std::optional<std::uint64_t> backfilled_at_;  // Nobody could borrow, at this count of the state's changes.
  Instant backfill_retry_ = kNever;
  bool neighbour_waits_ = false;           // Once found, it holds for the rest of a run.
  std::uint64_t nominations_decided_ = 0;  // A count of the events that reach every class.
};

}  // namespace alicorn::engine
