#include "engine/report/demand.h"

#include <absl/container/node_hash_map.h>

#include <algorithm>

#include "base/overloaded.h"
#include "engine/commit/status_writer.h"
#include "engine/planning/limits.h"
#include "engine/planning/paused.h"
#include "engine/planning/swap.h"
#include "engine/queueing/refusal.h"
#include "engine/queueing/sort_keys.h"
#include "engine/queueing/unit.h"

namespace alicorn::engine {
namespace {

// What the pass has found that bears on a pod's condition.
enum class Finding : std::uint8_t {
  Nothing,  // Its class is open, or it met a limit that the walk judges afresh.
  NoNode,
  ClaimMissing,
};

Finding finding_for(const Pod& pod) {
  const std::optional<Wait>& wait = pod.pod_set->state().wait;
  if (!wait) return Finding::Nothing;
  return std::visit(
      Overloaded{[](const OneOf<NoNode, NoRoomForGang, BehindHold, NoNodeForSwap> auto&) { return Finding::NoNode; },
                 // An unbound claim is not missing: its provisioner may be waiting for a first node.
                 [](const UnusableClaim& claim) {
                   const bool is_unbound = claim.fault.kind == constraints::ClaimFault::Kind::AwaitsController;
                   return is_unbound ? Finding::NoNode : Finding::ClaimMissing;
                 },
                 [](const OneOf<Unsupported, QueuePaused, AwaitsGang, AwaitsGroup, AwaitsVictims, AwaitsPlaceholder,
                                QueueOutOfSlots, AccountOutOfSlots, QueueFull, AccountFull> auto&) {
                   return Finding::Nothing;
                 }},
      wait->refusal);
}

// A member's placeholders ask for nodes in its stead, and are charged for it.
bool is_covered_by_placeholders(const Pod& pod) {
  const Gang* gang = pod.application->gang.get();
  if (gang == nullptr || pod.is_placeholder()) return false;
  return gang->keeps_pods_waiting() || has_placeholder(pod) || pod.is_nominated_for(NominationKind::Swap);
}

bool awaits_its_group(const Pod& pod) {
  return pod.application->pod_group && !pod.in_minimum && !pod.application->pod_group->admits_surplus;
}

bool is_placeable(const Pod& pod) {
  const PodGroup* group = pod.application->pod_group.get();
  const Pod& first = group != nullptr && !group->waiting_minimum.empty() ? **group->waiting_minimum.begin() : pod;
  const std::optional<Wait>& wait = first.pod_set->state().wait;
  return !wait || !wait->needs_other_nodes;
}

// Or will have, once a write that is under way lands.
bool has_condition(const Pod& pod) {
  const bool is_to_get_one = pod.condition != PodCondition::None && pod.condition != PodCondition::ClaimMissing;
  return is_to_get_one || pod.spec->waiting != WaitingCondition();
}

// No other node would help a DaemonSet's pod, so it gets no condition, unless a nominated node has to be withdrawn.
PodCondition condition_without_node(const Pod& pod) {
  if (!pod.has_required_node()) return PodCondition::NeedsNodes;
  return pod.spec->waiting->nominated_node.empty() ? pod.condition : PodCondition::AwaitsOwnNode;
}

class DemandSurvey {
 public:
  DemandSurvey(const Backlog& backlog, bool any_holds) : backlog_(backlog), any_holds_(any_holds) {}

  void visit(const Queue& queue) {
    std::vector<ApplicationKey> applications;
    for (const Application* application : queue.applications) {
      if (!application->pending.empty()) applications.push_back(sort_key(*application));
    }
    std::sort(applications.begin(), applications.end());
    for (const ApplicationKey& key : applications) visit(*key.application);

    std::vector<QueueKey> children;
    for (const auto& [path, child] : queue.children) {
      if (!child->pending.empty()) children.push_back(sort_key(*child));
    }
    std::sort(children.begin(), children.end());
    for (const QueueKey& key : children) visit(*key.queue);
  }

  Demand take() { return std::move(demand_); }

 private:
  // A pod with a mistyped selector looks like one whose pool is scaled to zero. Both ask for nodes, but neither keeps
  // the units that could use today's nodes from asking too. So each limit is counted twice.
  template <typename Sum>
  struct Taken {
    Sum by_all;        // With the units that have fitted so far.
    Sum by_placeable;  // Without those that need other nodes.

    const Sum& against(bool is_placeable) const { return is_placeable ? by_placeable : by_all; }
    void add(const Sum& amount, bool is_placeable) {
      by_all += amount;
      if (is_placeable) by_placeable += amount;
    }
  };
  struct Budget {
    const Resources* max;
    Taken<Resources> used;
  };
  struct Slots {
    std::uint64_t max;
    Taken<std::uint64_t> used;
  };

  void visit(const Application& application) {
    const std::vector<Slots*> slots = slots_of(application);
    const std::vector<Budget*> budgets = budgets_of(application);
    const auto charge_unit = [&](const Pod& pod, const Resources& size) {
      if (slots.empty() && budgets.empty()) return true;
      const auto is_full = [&](const Slots* limit) { return limit->used.against(is_placeable(pod)) >= limit->max; };
      return std::ranges::none_of(slots, is_full) && charge(size, budgets, is_placeable(pod));
    };
    std::optional<bool> gang_fits;
    const auto fits = [&](Pod& pod) {
      if (!pod.is_placed_with_gang()) return charge_unit(pod, *pod.size);
      if (!gang_fits) gang_fits = charge_unit(pod, Unit(pod).quota_size());
      return *gang_fits;
    };
    bool starts = false;
    bool starts_on_todays_nodes = false;
    std::vector<Pod*> pods = backlog_.pods_of(application);
    if (application.pod_group) std::ranges::stable_partition(pods, &Pod::in_minimum);
    for (Pod* pod : pods) {
      demand_.pods.push_back(pod);
      if (!visit(*pod, fits) || slots.empty()) continue;
      starts = true;
      starts_on_todays_nodes |= is_placeable(*pod);
    }
    for (Slots* limit : slots) limit->used.add(starts ? 1 : 0, starts_on_todays_nodes);
  }

  // Returns whether the pod would start. `fits` charges it to its quotas if they have room.
  template <typename Fits>
  bool visit(Pod& pod, Fits fits) {
    const Finding finding = finding_for(pod);
    if (!pod.pod_set->shape()->unsupported.empty()) {
      set(pod, PodCondition::Unsupported);
    } else if (is_paused(pod)) {
      if (has_condition(pod)) set(pod, PodCondition::Paused);
    } else if (finding == Finding::ClaimMissing && !limit_refusal(Unit(pod))) {
      set(pod, PodCondition::ClaimMissing);
    } else if (pod.is_nominated_for(NominationKind::Preemption)) {  // The nomination is charged already.
      demand_.new_conditions.emplace_back(&pod, PodCondition::Nominated);
    } else if (awaits_its_group(pod)) {
      return visit_beyond_minimum(pod, fits);
    } else if (is_covered_by_placeholders(pod)) {
      if (finding == Finding::NoNode) set(pod, PodCondition::NeedsNodes);  // The member cannot go where they are.
      if (finding != Finding::NoNode && has_condition(pod)) set(pod, PodCondition::AwaitsGang);
    } else if (!lacks_held_quota(pod) && fits(pod)) {
      if (finding == Finding::NoNode) set(pod, condition_without_node(pod));
      return true;
    } else if (has_condition(pod)) {
      set(pod, PodCondition::OverQuota);  // The condition that the pod has is no longer true.
    }
    return false;
  }

  // An autoscaler first packs the pods that ask onto the free room. So all members ask, or it would buy too little.
  template <typename Fits>
  bool visit_beyond_minimum(Pod& pod, Fits fits) {
    const PodGroup& group = *pod.application->pod_group;
    Pod* needed = group.waiting_minimum.empty() ? nullptr : *group.waiting_minimum.begin();
    if (needed != nullptr && finding_for(*needed) == Finding::NoNode && !lacks_held_quota(*needed) && fits(*needed) &&
        fits(pod)) {
      set(pod, PodCondition::NeedsNodes);
    } else if (has_condition(pod) || !group.fault.empty()) {
      demand_.new_conditions.emplace_back(&pod, PodCondition::AwaitsGroup);
    }
    return false;
  }

  // The walk sees a holder only in its place in the order, but its hold may keep out a pod that is ahead of it.
  bool lacks_held_quota(Pod& pod) {
    if (!any_holds_) return false;
    const auto [known, is_new] = lacks_held_quota_.try_emplace(&waiting_as_one(*pod.pod_set));
    if (is_new) {
      const std::optional<Refusal> refusal = limit_refusal(Unit(pod));
      known->second = refusal && meets_held_quota(*refusal);
    }
    return known->second;
  }

  std::vector<Slots*> slots_of(const Application& application) {
    std::vector<Slots*> slots;
    const auto add = [&](const QuotaUsage& quota) {
      if (quota.max_applications == 0 || application.has_slot || application.slot_need() == SlotNeed::None) return;
      const Slots now{.max = quota.max_applications, .used = {quota.running, quota.running}};
      slots.push_back(&slots_.try_emplace(&quota, now).first->second);
    };
    for (const Account* account : application.accounts) add(*account);
    for (const Queue& queue : PathToRoot(*application.queue)) add(queue);
    return slots;
  }

  std::vector<Budget*> budgets_of(const Application& application) {
    std::vector<Budget*> budgets;
    const auto add = [&](const QuotaUsage& quota) {
      if (quota.max.empty()) return;
      const auto [budget, is_new] = budgets_.try_emplace(&quota, &quota.max);
      if (is_new) {
        budget->second.used.add(quota.used, /*is_placeable=*/true);
        budget->second.used.add(quota.nominated, /*is_placeable=*/true);
      }
      budgets.push_back(&budget->second);
    };
    for (const Account* account : application.accounts) add(*account);
    for (const Queue& queue : PathToRoot(*application.queue)) {
      if (queue.parent != nullptr) add(queue);
    }
    return budgets;
  }

  static bool charge(const Resources& size, const std::vector<Budget*>& budgets, bool is_placeable) {
    const auto is_short = [&](const Budget* budget) {
      return size.first_past(*budget->max, budget->used.against(is_placeable)) != nullptr;
    };
    if (std::ranges::any_of(budgets, is_short)) return false;
    for (Budget* budget : budgets) budget->used.add(size, is_placeable);
    return true;
  }

  void set(Pod& pod, PodCondition condition) {
    if (pod.condition != condition) demand_.new_conditions.emplace_back(&pod, condition);
  }

  const Backlog& backlog_;
  bool any_holds_;
  absl::node_hash_map<const ClassState*, bool> lacks_held_quota_;
  absl::node_hash_map<const QuotaUsage*, Budget> budgets_;
  absl::node_hash_map<const QuotaUsage*, Slots> slots_;
  Demand demand_;
};

}  // namespace

Demand survey_demand(const State& state, const Backlog& backlog) {
  DemandSurvey survey(backlog, state.nominations().has(NominationKind::Hold));
  survey.visit(state.queues().root());
  return survey.take();
}

}  // namespace alicorn::engine
