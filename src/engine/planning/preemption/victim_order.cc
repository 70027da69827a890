#include "engine/planning/preemption/victim_order.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "engine/state/queue.h"

namespace alicorn::engine {
namespace {

// Ties go to the newest.
template <typename KeyOf>
void sort_by(std::vector<Pod*>& pods, KeyOf key_of) {
  std::vector<std::pair<decltype(key_of(*pods.front())), Pod*>> keyed;
  keyed.reserve(pods.size());
  for (Pod* pod : pods) keyed.emplace_back(key_of(*pod), pod);
  std::sort(keyed.begin(), keyed.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : OldestFirst()(b.second, a.second);
  });
  for (std::size_t i = 0; i < pods.size(); ++i) pods[i] = keyed[i].second;
}

int protection_of(const Pod& pod, const DisruptionBudgets& disruption_budgets) {
  if (is_originator(pod)) return 3;
  if (disruption_budgets.has_opted_out(*pod.spec)) return 2;
  return is_gang_member(pod) ? 1 : 0;
}

}  // namespace

bool can_be_victim(const Pod& pod) { return pod.application != nullptr && !pod.is_leaving() && !pod.trusted_daemon; }

bool is_originator(const Pod& pod) { return pod.spec->uid == pod.application->originator->uid; }

// A gang that was found running, with no placeholders left, cannot tell which of its pods took one over. One in the
// recovery queue has no groups.
bool is_gang_member(const Pod& pod) {
  if (pod.group == nullptr) return pod.took_over.has_value();
  return pod.group->spec->members > 0 && (pod.is_placeholder() || pod.took_over || pod.group->count == 0);
}

VictimPriority victim_priority(std::int32_t priority, const Queue& queue) {
  return {carried_up(priority, queue, &root_above(queue)), priority};
}

void sort_for_guarantee(std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets,
                        IsBroken is_broken) {
  sort_by(candidates, [&](const Pod& pod) {
    const bool is_member = is_gang_member(pod);
    return std::tuple(disruption_budgets.has_opted_out(*pod.spec), is_member, is_member && !is_broken(*pod.application),
                      victim_priority(pod.spec->priority, *pod.application->queue), is_originator(pod));
  });
}

void sort_for_required_node(std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets) {
  sort_by(candidates, [&](const Pod& pod) {
    return std::tuple(protection_of(pod, disruption_budgets), pod.spec->priority, -pod.spec->created.time_since_epoch(),
                      *pod.size);
  });
}

void sort_for_quota(std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets,
                    const Resources& target) {
  sort_by(candidates, [&](const Pod& pod) {
    int kinds = 0;
    int wanted_kinds = 0;
    double share = 0;
    for (const auto& [resource, amount] : *pod.size) {
      ++kinds;
      if (!target.find(resource)) continue;
      ++wanted_kinds;
      share +=
          static_cast<double>(amount) / static_cast<double>(std::max<Total>(pod.application->queue->max[resource], 1));
    }
    const auto hour = std::chrono::floor<std::chrono::hours>(pod.spec->created.time_since_epoch());
    return std::tuple(protection_of(pod, disruption_budgets), -(100 * wanted_kinds / kinds), pod.spec->priority, -hour,
                      share);
  });
}

VictimCost& VictimCost::operator+=(const VictimCost& more) {
  delayed_holds += more.delayed_holds;
  failed_deletes += more.failed_deletes;
  beyond_budgets += more.beyond_budgets;
  opted_out |= more.opted_out;
  highest_group_priority = std::max(highest_group_priority, more.highest_group_priority);
  lost_work += more.lost_work;
  gangs += more.gangs;
  gang_members += more.gang_members;
  highest_priority = std::max(highest_priority, more.highest_priority);
  originator |= more.originator;
  takes_held_node |= more.takes_held_node;
  victims += more.victims;
  return *this;
}

BudgetTracker BudgetTracker::continued() const {
  BudgetTracker next(*disruption_budgets_);
  next.earlier_ = this;
  return next;
}

void BudgetTracker::add(const Pod& victim) {
  cost_.failed_deletes += victim.delete_failed ? 1 : 0;
  cost_.beyond_budgets += is_protected(victim) ? 1 : 0;
  cost_.opted_out |= disruption_budgets_->has_opted_out(*victim.spec);
  cost_.originator |= is_originator(victim);
  if (is_gang_member(victim)) {
    cost_.gangs += has_broken(*victim.application) ? 0 : 1;
    ++cost_.gang_members;
  }
  cost_.highest_priority = std::max(cost_.highest_priority,
                                    std::optional(victim_priority(victim.spec->priority, *victim.application->queue)));
  ++cost_.victims;
  count(victim, 1);
}

void BudgetTracker::count(const Pod& victim, int sign) {
  if (is_gang_member(victim)) taken_[victim.application] += sign;
  for (const DisruptionBudgets::Budget* budget : disruption_budgets_->budgets_over(*victim.spec))
    taken_[budget] += sign;
}

std::int64_t BudgetTracker::taken_from(const void* budget_or_gang) const {
  const auto own = taken_.find(budget_or_gang);
  return (own != taken_.end() ? own->second : 0) + (earlier_ != nullptr ? earlier_->taken_from(budget_or_gang) : 0);
}

bool BudgetTracker::has_broken(const Application& gang) const { return taken_from(&gang) != 0; }

void BudgetTracker::offer(std::vector<Pod*> candidates, absl::FunctionRef<bool(Pod&)> takes,
                          absl::FunctionRef<bool()> is_enough) {
  enum Round : std::uint8_t { Unprotected, Protected, DeleteFailed };
  for (const Round round : {Unprotected, Protected, DeleteFailed}) {
    for (Pod*& candidate : candidates) {
      if (is_enough()) return;
      if (candidate == nullptr || (round != DeleteFailed && candidate->delete_failed)) continue;
      if (round == Unprotected && is_protected(*candidate)) continue;
      if (takes(*candidate)) add(*candidate);
      candidate = nullptr;
    }
  }
}

bool BudgetTracker::is_protected(const Pod& pod) const {
  return std::ranges::any_of(
      disruption_budgets_->budgets_over(*pod.spec),
      [&](const DisruptionBudgets::Budget* budget) { return taken_from(budget) >= budget->left; });
}

}  // namespace alicorn::engine
