#pragma once

#include "engine/explain/announcer.h"
#include "engine/fit/verdict.h"
#include "engine/preemption/quota_enforcer.h"
#include "engine/state/state.h"
#include "engine/writes/binder.h"
#include "engine/writes/evictor.h"

namespace alicorn::engine {

// Carries out plans, which have passed every check. Nothing here can fail.
class Committer {
 public:
  Committer(State& state, Binder& binder, Evictor& evictor, Announcer& announcer, Effects& out)
      : state_(state), binder_(binder), evictor_(evictor), announcer_(announcer), out_(out) {}

  void commit(const Plan& plan);
  void commit(const QuotaEnforcer::Cut& cut);

 private:
  void take(const Place& step);
  void take(const MakeClaim& step);
  void preempt(Pod& victim, const Pod& claimant);
  void take(const GiveUpClaim& step);
  void take(const ReleasePlaceholder& step);

  State& state_;
  Binder& binder_;
  Evictor& evictor_;
  Announcer& announcer_;
  Effects& out_;
};

}  // namespace alicorn::engine
