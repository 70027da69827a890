#include "engine/planning/backfill/late_borrowers.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "engine/planning/eligibility.h"
#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"
#include "engine/planning/preemption/victim_order.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

constexpr std::uint64_t kMostVisitsToSpare = 1'000'000;

// Pods that go together.
using Victims = std::vector<Pod*>;

bool is_late(const Pod& pod) { return outstays_loan(pod) && can_be_victim(pod) && !pod.delete_failed; }

bool is_in_gang(const Pod& pod) { return pod.application->pod_group || is_gang_member(pod); }

// The rest of a gang that has borrowed is of no use without a member of its minimum. Members that borrowed nothing
// stay.
Victims with_its_gang(Pod& late, const Trial& trial) {
  const Application& application = *late.application;
  const PodGroup* group = application.pod_group.get();
  if (!is_in_gang(late)) return {&late};
  const bool is_surplus = group != nullptr && !late.spec->membership->pod_group->leads &&
                          group->placed + group->finished() - trial.removed_from(application).members > group->minimum;
  if (is_surplus) return {&late};
  Victims victims;
  std::ranges::copy_if(application.pods, std::back_inserter(victims), [&](const Pod* pod) {
    return pod->node != nullptr && can_be_victim(*pod) &&
           (group != nullptr ? pod->loan.due() != kNever : is_in_gang(*pod) && is_late(*pod));
  });
  std::ranges::sort(victims, OldestFirst());
  return victims;
}

class LateBorrowers {
 public:
  LateBorrowers(const Unit& unit, NodeIndex& index)
      : unit_(unit), index_(index), rights_(unit), trial_(std::bind_front(&HoldRights::binds_holder, rights_)) {}

  void take_if_late(Pod& pod) {
    ++index_.work().visits;
    if (!is_late(pod) || trial_.lacks(pod) || (pod.application == &unit_.application() && pod.application->has_gang()))
      return;
    Victims victims = with_its_gang(pod, trial_);
    if (victims.size() > 1) {  // Members that were taken singly now share its fate.
      std::erase_if(taken_, [&](const Victims& earlier) {
        const bool is_same_gang = earlier.front()->application == pod.application && is_in_gang(*earlier.front());
        if (is_same_gang) remove(earlier, -1);
        return is_same_gang;
      });
    }
    remove(taken_.emplace_back(std::move(victims)), 1);
  }

  std::optional<Plan> plan() {
    if (taken_.empty() || !choose_nodes() || !fits()) return std::nullopt;
    const WorkBudget budget(index_.work(), kMostVisitsToSpare);
    Nominate nominate{.kind = NominationKind::Preemption, .placements = placements_, .reclaims_loans = true};
    for (const Victims& victims : taken_) {
      if (!budget.is_spent() && can_spare(victims)) continue;
      nominate.victims.insert(nominate.victims.end(), victims.begin(), victims.end());
    }
    return nominate.victims.empty() ? std::nullopt : std::optional(Plan{std::move(nominate)});
  }

 private:
  void remove(const Victims& victims, int sign) {
    for (const Pod* victim : victims) {
      sign > 0 ? trial_.remove(*victim) : trial_.restore(*victim);
      for (const QuotaUsage* quota : quotas_of(*victim->application)) freed_[quota].add_multiple(*victim->size, sign);
    }
  }

  bool can_spare(const Victims& victims) {
    remove(victims, -1);
    if (fits()) return true;
    remove(victims, 1);
    return false;
  }

  // A unit that holds only quota takes any nodes.
  bool choose_nodes() {
    if (unit_.hold()->hold.nodes != 0) {
      placements_ = placements_of(*unit_.hold());
      return still_meets_topology(unit_, *unit_.hold(), index_);
    }
    if (!fits_quotas()) return false;
    GangSearch search(unit_, index_, trial_, {.room = Room::Soon});
    if (!search.run()) return false;
    placements_ = search.placements();
    for (const Placement& placement : placements_ | std::views::reverse) trial_.take_back(placement);
    return true;
  }

  bool fits_quotas() {
    const auto load = [&](const QuotaUsage& quota, const ResourceName& resource) {
      return quota.taken(resource) - quota.leaving[resource] - freed_[&quota][resource];
    };
    return !quota_refusal(unit_.application(), unit_.quota_size(), load,
                          [&](const Nomination& hold) { return rights_.binds_start(hold); });
  }

  bool fits() {
    return all_fit(placements_, index_, trial_, Room::Soon, [](const Placement&) { return true; }) && fits_quotas();
  }

  const Unit& unit_;
  NodeIndex& index_;
  HoldRights rights_;
  Trial trial_;
  std::vector<Victims> taken_;
  absl::flat_hash_map<const QuotaUsage*, Resources> freed_;
  std::vector<Placement> placements_;
};

}  // namespace

std::optional<Plan> preempt_late_borrowers(const Unit& unit, const State& state, NodeIndex& index, Wait& wait) {
  const Nomination* hold = unit.hold();
  const auto late = state.limit_timers().late_borrowers();
  const Lack lack = lack_of(wait.refusal);
  if (hold == nullptr || late.empty() || hold->pods.size() != unit.pod_count()) return std::nullopt;
  if ((lack != Lack::Nodes && lack != Lack::Quota) ||
      first_eligible(unit, std::nullopt, state.now(), wait) != &unit.pod())
    return std::nullopt;

  LateBorrowers borrowers(unit, index);
  absl::flat_hash_set<const Node*> visited = {nullptr};
  for (const Pod* member : hold->pods) {
    if (!visited.insert(member->nominated_node).second) continue;
    for (Pod* pod : member->nominated_node->pods) borrowers.take_if_late(*pod);
  }
  if (lack == Lack::Quota) {
    for (Pod* pod : late) borrowers.take_if_late(*pod);
  }
  return borrowers.plan();
}

}  // namespace alicorn::engine
