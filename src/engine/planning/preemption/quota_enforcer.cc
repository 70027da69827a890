#include "engine/planning/preemption/quota_enforcer.h"

#include <algorithm>
#include <utility>

#include "engine/planning/preemption/group_victims.h"
#include "engine/planning/preemption/scope.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/queueing/wait.h"

namespace alicorn::engine {
namespace {

Total staying(const Queue& queue, const ResourceName& resource) {
  return queue.used[resource] - queue.leaving[resource];
}

Resources excess_over(const Resources& limit, const Queue& queue) {
  Resources excess;
  for (const auto& [resource, most] : limit) excess.add(resource, std::max<Total>(staying(queue, resource) - most, 0));
  return excess;
}

// The excess over the maximum, but no more than the largest excess over a guarantee on its path, if there is one.
Resources target_of(const Queue& queue) {
  Resources over_guarantee;
  for (const Queue& level : PathToRoot(queue)) over_guarantee.raise_to(excess_over(level.guaranteed, level));
  Resources target;
  for (const auto& [resource, excess] : excess_over(queue.max, queue)) {
    target.add(resource, std::min(excess, over_guarantee.find(resource).value_or(excess)));
  }
  return target;
}

std::vector<Pod*> candidates_in(const Queue& queue, const Resources& target, Instant now, Instant& next_of_age) {
  const auto is_wanted = [&](const auto& entry) { return target.find(entry.name).has_value(); };
  std::vector<Pod*> candidates;
  for (const Application* application : queue.applications) {
    std::ranges::copy_if(application->pods, std::back_inserter(candidates), [&](const Pod* pod) {
      if (pod->node == nullptr || !can_be_victim(*pod) || std::ranges::none_of(*pod->size, is_wanted)) return false;
      const Instant of_age = protected_until(*pod);
      if (of_age > now) next_of_age = std::min(next_of_age, of_age);
      return of_age <= now;
    });
  }
  return candidates;
}

Total weight_of(const Queue& child, const ResourceName& resource) {
  if (child.guaranteed.empty()) return saturated(staying(child, resource));
  const std::optional<Total> guaranteed = child.guaranteed.find(resource);
  return guaranteed ? saturated(std::max<Total>(staying(child, resource) - *guaranteed, 0)) : 0;
}

}  // namespace

void QuotaEnforcer::reconfigure() {
  absl::btree_map<std::string, LimitedQueue> before = std::exchange(limited_queues_, {});
  next_deadline_ = kNever;
  changes_seen_ = 0;
  if (!state_.partition().quota_preemption) return;
  for (const Queue* queue : state_.queues().all()) {
    const bool listed = is_listed(*queue) && queue->parent != nullptr;
    if (!listed || queue->max.empty() || queue->properties.quota_preemption_delay <= Duration::zero()) continue;
    limited_queues_[queue->path] = std::move(before[queue->path]);
    limited_queues_[queue->path].queue = queue;
  }
}

std::optional<QuotaEnforcer::Cut> QuotaEnforcer::next_cut() {
  if (changes_seen_ == state_.changes() && next_deadline_ > state_.now()) return std::nullopt;
  next_deadline_ = kNever;
  changes_seen_ = state_.changes();
  if (!state_.disruption_budgets().known()) return std::nullopt;
  for (auto& [path, limited] : limited_queues_) {
    const Instant deadline = deadline_of(limited);
    next_deadline_ = std::min(next_deadline_, deadline);
    if (deadline > state_.now()) continue;

    Cut due{.queue = limited.queue};
    Instant next_of_age = kNever;
    cut(*limited.queue, target_of(*limited.queue), due.victims, next_of_age);
    limited = {.queue = limited.queue,
               .enforced_max = limited.queue->max,
               .excess_left = excess_over(limited.queue->max, *limited.queue),
               .next_victim_of_age = next_of_age};
    for (const Pod* victim : due.victims) limited.excess_left -= *victim->size;
    return due;
  }
  return std::nullopt;
}

Instant QuotaEnforcer::deadline_of(LimitedQueue& limited) const {
  const Queue& queue = *limited.queue;
  Resources excess = excess_over(queue.max, queue);
  if (excess.empty()) limited.next_victim_of_age = kNever;
  if (excess.empty() || (limited.enforced_max == queue.max && excess.fits_in(limited.excess_left))) {
    limited.over_since = kNever;
    limited.excess_left = std::move(excess);
    return limited.next_victim_of_age;
  }
  limited.over_since = std::min(limited.over_since, state_.now());
  return limited.over_since + std::min(queue.properties.quota_preemption_delay, kLongestDelay);
}

// A parent shares its target among its children by how far each is over its guarantee.
void QuotaEnforcer::cut(const Queue& queue, const Resources& target, std::vector<Pod*>& victims,
                        Instant& next_of_age) const {
  if (target.empty()) return;
  Resources weights;
  for (const auto& [path, child] : queue.children) {
    for (const auto& [resource, amount] : target) weights.add(resource, weight_of(*child, resource));
  }
  for (const auto& [path, child] : queue.children) {
    Resources part;
    for (const auto& [resource, weight] : weights)
      part.add(resource, saturated(target[resource]) * weight_of(*child, resource) / weight);
    cut(*child, part, victims, next_of_age);
  }
  if (!weights.empty()) return;

  std::vector<Pod*> candidates = candidates_in(queue, target, state_.now(), next_of_age);
  sort_for_quota(candidates, state_.disruption_budgets(), target);
  Trial trial;
  GroupVictims groups(state_, trial, can_be_victim);
  groups.put_whole_groups_last(candidates);
  Resources taken;
  const auto takes = [&](Pod& pod) {
    if (trial.lacks(pod)) return false;
    std::vector<Pod*> pods = groups.goes_singly(pod) ? std::vector{&pod} : groups.whole(*pod.application)->members;
    std::erase_if(pods, [&](const Pod* member) { return trial.lacks(*member); });
    Resources size;
    for (const Pod* victim : pods) size += *victim->size;
    if (size.first_past(target, taken) != nullptr) return false;
    taken += size;
    for (Pod* victim : pods) trial.remove(*victims.emplace_back(victim));
    return true;
  };
  BudgetTracker(state_.disruption_budgets()).offer(std::move(candidates), takes, [&] { return target.fits_in(taken); });
}

}  // namespace alicorn::engine
