#pragma once

#include "engine/commit/binder.h"
#include "engine/commit/evictor.h"
#include "engine/planning/plan.h"
#include "engine/planning/preemption/quota_enforcer.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Carries out plans, which have passed every check. Nothing here can fail.
class Committer {
 public:
  Committer(State& state, Binder& binder, Evictor& evictor, Effects& out)
      : state_(state), binder_(binder), evictor_(evictor), out_(out) {}

  void commit(const Plan& plan);
  void commit(const QuotaEnforcer::Cut& cut);

 private:
  void take(const Nominate& step);
  void preempt(Pod& victim, const Nominate& step);
  void tell_of_loan(const Pod& pod, Loan loan);
  void count_whole_groups(std::span<Pod* const> victims);
  void take(const EndNomination& step);
  void take(const MoveHold& step);
  void take(const ReplanHold& step);
  void take(const RecordGain& step);
  void take(const MarkStalled& step);
  void take(const PlanStart& step);
  void take(const LetGo& step);
  void take(const StartTimeOut& step);
  void take(const ReleasePlaceholder& step);

  State& state_;
  Binder& binder_;
  Evictor& evictor_;
  Effects& out_;
};

}  // namespace alicorn::engine
