#pragma once

#include <array>
#include <cstdint>

#include "engine/commit/binder.h"
#include "engine/commit/committer.h"
#include "engine/gangs/pod_group_controller.h"
#include "engine/planning/planner.h"
#include "engine/queueing/backlog.h"
#include "engine/report/wait_events.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Decides for waiting units, one at a time and in order, until every class is refused or the bind window is full. Units
// that preempt or swap come first, so that the room that was freed for them reaches nobody else.
class Pass {
 public:
  Pass(const State& state, Backlog& backlog, const WorkMeter& work, Planner& planner, Committer& committer,
       const Binder& binder, PodGroupController& pod_groups, WaitEvents& wait_events, Probe* probe)
      : state_(state),
        backlog_(backlog),
        work_(work),
        planner_(planner),
        committer_(committer),
        binder_(binder),
        pod_groups_(pod_groups),
        wait_events_(wait_events),
        probe_(probe) {}

  enum class End : std::uint8_t { AtRest, WindowFull, Yielded };
  End run();

 private:
  static constexpr int kDecisionsPerStep = 4096;
  static constexpr std::uint64_t kVisitsPerStep = 500'000;

  bool can_put_off(const Pod& pod);
  Decision plan_for(const PodSet& pod_set);
  void decide(const PodSet& pod_set);
  void decide_in_order(const PodSet& pod_set);
  bool decide_daemons_ahead_of(const Plan& plan);  // Returns whether there were any.
  void carry_out(const PodSet& pod_set, Decision& decision);
  // Reopens the class if there is a plan for it now. It is then decided in its place in the order.
  void recheck(ClassState& pod_class);

  // Each returns whether its events had happened since it was last called.
  bool decide_nominations();
  bool recheck_all();
  bool recheck_awaiting(Requeue event);
  bool recheck_after_any_event();

  const State& state_;
  Backlog& backlog_;
  const WorkMeter& work_;
  Planner& planner_;
  Committer& committer_;
  const Binder& binder_;
  PodGroupController& pod_groups_;
  WaitEvents& wait_events_;
  Probe* probe_;
  bool neighbour_waits_ = false;  // Once found, it holds for the rest of a run.
  // The counts of the events that have been acted on.
  std::uint64_t nominations_decided_ = 0;
  std::uint64_t rechecked_ = 0;
  std::array<std::uint64_t, kOptInRequeues> rechecked_awaiting_{};
};

}  // namespace alicorn::engine
