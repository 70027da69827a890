#include "engine/pass.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/timed.h"

namespace alicorn::engine {

Pass::End Pass::run() {
  backlog_.reopen_due(state_.now());
  serve_claims();
  if (!binder_.has_room()) return End::WindowFull;
  recheck_refused();

  const std::size_t last_visit = judge_.visits() + kVisitsPerStep;
  for (int decisions = 0; decisions < kDecisionsPerStep && judge_.visits() < last_visit; ++decisions) {
    const std::uint64_t arrivals = state_.rules().arrivals();
    if (std::exchange(arrivals_seen_, arrivals) != arrivals) backlog_.reopen_lifted();
    const Lane* lane = timed(probe_, Probe::Part::Ordering, [&] { return backlog_.next(); });
    if (lane == nullptr && !reconsider()) return End::AtRest;
    if (!binder_.has_room()) return End::WindowFull;
    if (lane != nullptr) decide(*lane);
  }
  return End::Yielded;
}

Verdict Pass::verdict_on(const Lane& lane) {
  return timed(probe_, Probe::Part::Decision, [&] { return judge_.verdict_on(lane); });
}

void Pass::decide(const Lane& lane) {
  if (Verdict verdict = verdict_on(lane)) {
    committer_.commit(*verdict);
    refusals_before_decision_ = backlog_.refusals_made();
  } else {
    backlog_.refuse(lane.pod_class.attached(), std::move(verdict.error()), state_.now());
  }
}

bool Pass::has_plan(ClassState& pod_class) {
  if (const std::optional<bool> known = judge_.has_plan_like_kin(pod_class)) return *known;
  Verdict verdict = verdict_on(pod_class.first_lane());
  if (!verdict) backlog_.refuse(pod_class, std::move(verdict.error()), state_.now());
  return verdict.has_value();
}

void Pass::serve_claims() {
  if (std::exchange(reliefs_served_, state_.reliefs()) == state_.reliefs()) return;
  for (const Pod* pod : state_.claims().holders(ClaimKind::Swap)) {
    if (pod->claim->victims.empty() || pod->claim->victims.front()->overdue) decide(*pod->lane);
  }
  for (const Pod* pod : state_.claims().holders(ClaimKind::Preemption)) decide(*pod->lane);

  std::vector<Pod*> ready = state_.claims().holders(ClaimKind::Reservation);
  std::erase_if(ready, [&](const Pod* pod) { return !has_plan(pod->lane->pod_class.attached()); });
  std::ranges::sort(ready, goes_before);
  for (const Pod* pod : ready) {
    if (pod->claim && judge_.has_plan_like_kin(pod->lane->pod_class.attached()).value_or(true)) decide(*pod->lane);
  }
}

void Pass::recheck_refused() {
  if (std::exchange(reliefs_rechecked_, state_.reliefs()) == state_.reliefs()) return;
  for (ClassState* pod_class : backlog_.refused_without_claims()) {
    if (has_plan(*pod_class)) backlog_.reopen(*pod_class);
  }
}

bool Pass::reconsider() {
  const bool relieved = reliefs_served_ != state_.reliefs();
  serve_claims();
  recheck_refused();
  const std::optional<std::uint64_t> outdated = std::exchange(refusals_before_decision_, std::nullopt);
  if (!outdated) return relieved;
  for (ClassState* pod_class : backlog_.hopeful()) {
    if (pod_class->alarm_serial <= *outdated && has_plan(*pod_class)) backlog_.reopen(*pod_class);
  }
  return true;
}

}  // namespace alicorn::engine
