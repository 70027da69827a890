#include "engine/pass.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "engine/planning/timed.h"

namespace alicorn::engine {

Pass::End Pass::run() {
  backlog_.reopen_due(state_.now());
  serve_nominations();
  if (!binder_.has_room()) return End::WindowFull;
  recheck_refused();

  const std::size_t last_visit = planner_.visits() + kVisitsPerStep;
  neighbour_waits_ = false;
  for (int decisions = 0; decisions < kDecisionsPerStep && planner_.visits() < last_visit; ++decisions) {
    const std::uint64_t arrivals = state_.rules().arrivals();
    if (std::exchange(arrivals_seen_, arrivals) != arrivals) backlog_.reopen_lifted();
    const PodSet* pod_set = timed(probe_, Probe::Part::Ordering, [&] { return backlog_.next(); });
    const bool decides = pod_set != nullptr && !can_put_off(pod_set->first_pod());
    if (!decides && !reconsider()) return pod_set == nullptr ? End::AtRest : End::WindowFull;
    if (!binder_.has_room()) return End::WindowFull;
    if (decides) decide(*pod_set);
  }
  return End::Yielded;
}

// Room that is given to a pod whose bind cannot go stays idle. So the pod gets it early only to keep its place ahead of
// another namespace's.
bool Pass::can_put_off(const Pod& pod) {
  if (neighbour_waits_ || !binder_.is_backed_up(pod)) return false;
  neighbour_waits_ = backlog_.any_open_outside(pod.spec->namespace_name);
  return !neighbour_waits_;
}

Decision Pass::decide_for(const PodSet& pod_set) {
  return timed(probe_, Probe::Part::Decision, [&] { return planner_.decide_for(pod_set); });
}

void Pass::decide(const PodSet& pod_set) {
  if (Decision verdict = decide_for(pod_set)) {
    committer_.commit(*verdict);
    refusals_before_decision_ = backlog_.refusals_made();
  } else {
    backlog_.refuse(pod_set.pod_class.attached(), std::move(verdict.error()), state_.now());
  }
}

bool Pass::has_plan(ClassState& pod_class) {
  Decision verdict = decide_for(pod_class.first_pod_set());
  if (!verdict) backlog_.refuse(pod_class, std::move(verdict.error()), state_.now());
  return verdict.has_value();
}

void Pass::serve_nominations() {
  if (std::exchange(reliefs_served_, state_.reliefs()) == state_.reliefs()) return;
  for (const Pod* pod : state_.nominations().holders(NominationKind::Swap)) {
    if (pod->nomination->victims.empty() || pod->nomination->victims.front()->overdue) decide(*pod->pod_set);
  }
  for (const Pod* pod : state_.nominations().holders(NominationKind::Preemption)) decide(*pod->pod_set);
  serve_reservers();
}

void Pass::serve_reservers() {
  struct Ready {
    Pod* pod;
    Dormitory dormitory;  // If it stands for the others there.
  };
  changes_before_reservers_ = state_.changes();
  wake_reservers_of_changed_nodes();
  const std::vector<Dormitory> dormitories = backlog_.reservers().dormitories();
  std::vector<Ready> ready;  // The first is at the back.
  const std::vector<Pod*> awake = backlog_.reservers().awake();
  for (const Dormitory& dormitory : dormitories) {
    if (Pod* pod = first_with_plan(dormitory.attached())) ready.push_back({pod, dormitory});
  }
  for (Pod* pod : awake) {
    if (has_plan(pod->pod_set->pod_class.attached())) ready.push_back({pod, {}});
  }
  std::ranges::sort(ready | std::views::reverse, goes_before, &Ready::pod);

  while (!ready.empty()) {
    const auto [pod, dormitory] = std::move(ready.back());
    ready.pop_back();
    if (pod->nomination) decide(*pod->pod_set);
    Pod* next = dormitory ? first_with_plan(dormitory.attached()) : nullptr;
    if (next == nullptr) continue;
    const auto is_later = [&](const Ready& other) { return goes_before(next, other.pod); };
    ready.insert(std::find_if(ready.rbegin(), ready.rend(), is_later).base(), {next, dormitory});
  }
}

void Pass::wake_reservers_of_changed_nodes() {
  const std::uint64_t seen = std::exchange(node_changes_seen_, node_changes_.count());
  if (!backlog_.reservers().any_asleep()) return;
  for (const Node* node : node_changes_.since(seen)) {
    for (Pod* pod : node->nominees) backlog_.reservers().wake(*pod);
  }
}

Pod* Pass::first_with_plan(const Sleepers& sleepers) {
  for (const Pod* refused = nullptr; sleepers.first() != nullptr && sleepers.first() != refused;) {
    Pod* first = sleepers.first();
    if (has_plan(first->pod_set->pod_class.attached())) return first;
    refused = first;
  }
  return nullptr;
}

void Pass::recheck_refused() {
  if (std::exchange(reliefs_rechecked_, state_.reliefs()) == state_.reliefs()) return;
  for (ClassState* pod_class : backlog_.refused_without_nominations()) {
    if (has_plan(*pod_class)) backlog_.reopen(*pod_class);
  }
}

bool Pass::reconsider() {
  const bool relieved = reliefs_served_ != state_.reliefs();
  serve_nominations();
  recheck_refused();
  const std::optional<std::uint64_t> outdated = std::exchange(refusals_before_decision_, std::nullopt);
  if (!outdated) return relieved;
  if (changes_before_reservers_ != state_.changes()) serve_reservers();
  for (ClassState* pod_class : backlog_.hopeful()) {
    if (pod_class->alarm_serial <= *outdated && has_plan(*pod_class)) backlog_.reopen(*pod_class);
  }
  return true;
}

}  // namespace alicorn::engine
