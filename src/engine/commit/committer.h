#pragma once

#include "engine/commit/binder.h"
#include "engine/commit/evictor.h"
#include "engine/planning/preemption/quota_enforcer.h"
#include "engine/queueing/decision.h"
#include "engine/report/wait_events.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Carries out plans, which have passed every check. Nothing here can fail.
class Committer {
 public:
  Committer(State& state, Binder& binder, Evictor& evictor, WaitEvents& wait_events, Effects& out)
      : state_(state), binder_(binder), evictor_(evictor), wait_events_(wait_events), out_(out) {}

  void commit(const Plan& plan);
  void commit(const QuotaEnforcer::Cut& cut);

 private:
  void take(const Place& step);
  void take(const Nominate& step);
  void preempt(Pod& victim, const Pod& nominee);
  void take(const EndNomination& step);
  void take(const ReleasePlaceholder& step);

  State& state_;
  Binder& binder_;
  Evictor& evictor_;
  WaitEvents& wait_events_;
  Effects& out_;
};

}  // namespace alicorn::engine
