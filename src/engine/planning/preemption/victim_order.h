#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/state/disruption_budgets.h"

// Who is preempted first, of the pods that may be.
namespace alicorn::engine {

// Whether preemption of any kind may take the pod.
bool can_be_victim(const Pod& pod);
bool is_originator(const Pod& pod);

// Whether the pod's gang would lack a member without it. Pods beyond the gang's minimum do not count.
bool is_gang_member(const Pod& pod);

// A priority as the root sees it through offsets and fences, and then as it is.
using VictimPriority = std::pair<std::int64_t, std::int32_t>;
VictimPriority victim_priority(std::int32_t priority, const Queue& queue);

// Whether the application's gang loses a member anyway.
using IsBroken = absl::FunctionRef<bool(const Application&)>;

// For a queue's guarantee: pods that have not opted out, then those of no gang, then those of a broken one, then the
// lowest priority, then those that are not originators, then the newest.
void sort_for_guarantee(
    std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets,
    IsBroken is_broken = [](const Application&) { return false; });
// For a pod that requires its node: ordinary pods, gangs' members, opted-out pods, originators; then by priority, age
// and size.
void sort_for_required_node(std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets);
// For a lowered quota. `target` is what has to go.
void sort_for_quota(std::vector<Pod*>& candidates, const DisruptionBudgets& disruption_budgets,
                    const Resources& target);

// What a set of victims costs. Less is better.
struct VictimCost {
  // Nodes with a hold that binds the unit, and that the victims' room would have gone to.
  std::size_t delayed_holds = 0;
  std::size_t failed_deletes = 0;
  std::size_t beyond_budgets = 0;
  bool opted_out = false;
  // Of the pod groups that go whole. Their work is in shares of the cluster times seconds.
  std::optional<VictimPriority> highest_group_priority;
  double lost_work = 0;
  std::size_t gangs = 0;  // That lose their first member.
  std::size_t gang_members = 0;
  std::optional<VictimPriority> highest_priority;  // Unset without victims.
  bool originator = false;
  bool takes_held_node = false;
  std::size_t victims = 0;

  VictimCost& operator+=(const VictimCost& more);
  auto operator<=>(const VictimCost&) const = default;
};

// Keeps count of what one choice of victims takes from the disruption budgets and from gangs.
class BudgetTracker {
 public:
  explicit BudgetTracker(const DisruptionBudgets& disruption_budgets) : disruption_budgets_(&disruption_budgets) {}

  // A tracker that goes on from here, but counts the cost of its own victims alone. This one must outlive it.
  BudgetTracker continued() const;

  void add(const Pod& victim);
  // Leaves the cost as it is.
  void remove(const Pod& victim) { count(victim, -1); }
  const VictimCost& cost() const { return cost_; }
  bool has_broken(const Application& gang) const;

  // Offers the candidates to `takes` in their order, until `is_enough`. Those that a budget protects come after all
  // others, and last come those that could not be deleted before.
  void offer(std::vector<Pod*> candidates, absl::FunctionRef<bool(Pod&)> takes, absl::FunctionRef<bool()> is_enough);

 private:
  void count(const Pod& victim, int sign);
  std::int64_t taken_from(const void* budget_or_gang) const;
  bool is_protected(const Pod& pod) const;

  const DisruptionBudgets* disruption_budgets_;
  const BudgetTracker* earlier_ = nullptr;
  absl::flat_hash_map<const void*, std::int64_t> taken_;  // By budget or gang.
  VictimCost cost_;
};

}  // namespace alicorn::engine
