#include "engine/report/demand.h"

#include <absl/container/node_hash_map.h>

#include <algorithm>

#include "engine/commit/status_writer.h"
#include "engine/planning/swap.h"
#include "engine/queueing/refusal.h"
#include "engine/queueing/sort_keys.h"

namespace alicorn::engine {
namespace {

template <typename Kind>
const Kind* refused_for(const Pod& pod) {
  const std::optional<Wait>& wait = pod.pod_set->pod_class.attached().wait;
  return wait ? std::get_if<Kind>(&wait->refusal) : nullptr;
}

// An unbound claim is not lacking: its provisioner may be waiting for a first node.
bool lacks_claim(const Pod& pod) {
  const auto* fault = refused_for<constraints::ClaimFault>(pod);
  return fault != nullptr && fault->kind != constraints::ClaimFault::Kind::AwaitsController;
}

// A class that is open, or that was last refused for quota, is only waiting for the bind window.
bool found_no_node(const Pod& pod) {
  return refused_for<NoNode>(pod) != nullptr || refused_for<constraints::ClaimFault>(pod) != nullptr ||
         refused_for<AwaitsTurn>(pod) != nullptr;
}

// Its placeholders speak for it, and are charged for it.
bool is_spoken_for(const Pod& pod) {
  const Gang* gang = pod.application->gang.get();
  if (gang == nullptr || pod.is_placeholder()) return false;
  return gang->holds_back_pods() || has_placeholder(pod) ||
         (pod.nomination && pod.nomination->kind == NominationKind::Swap);
}

bool has_condition(const Pod& pod) { return asks_for_nodes(pod) || !pod.spec->waiting->reason.empty(); }

class DemandSurvey {
 public:
  explicit DemandSurvey(const Backlog& backlog) : backlog_(backlog) {}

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
  struct Budget {
    const Resources* max;
    Resources used;  // With the pods that have fitted so far.
  };

  void visit(const Application& application) {
    const std::vector<std::uint64_t*> slots = free_slots_of(application);
    const bool may_start = std::ranges::none_of(slots, [](const std::uint64_t* free) { return *free == 0; });
    const std::vector<Budget*> budgets = budgets_of(application);
    bool starts = false;
    for (Pod* pod : backlog_.pods_of(application)) {
      demand_.pods.push_back(pod);
      if (!pod->spec->unsupported->empty()) {
        set(*pod, PodCondition::Unsupported);
      } else if (lacks_claim(*pod)) {
        set(*pod, PodCondition::ClaimMissing);
      } else if (is_spoken_for(*pod)) {
        if (has_condition(*pod)) set(*pod, PodCondition::AwaitsGang);
      } else if (may_start && charge(*pod->size, budgets)) {
        starts = true;
        if (found_no_node(*pod) && pod->spec->node_filter->required_node.empty()) set(*pod, PodCondition::NeedsNodes);
      } else if (has_condition(*pod)) {
        set(*pod, PodCondition::OverQuota);  // It needs no condition, but the one that it has is no longer true.
      }
    }
    for (std::uint64_t* free : slots) *free -= starts ? 1 : 0;
  }

  std::vector<std::uint64_t*> free_slots_of(const Application& application) {
    std::vector<std::uint64_t*> slots;
    const auto add = [&](const auto& holder) {
      const std::uint64_t most = holder.max_applications;
      if (most == 0 || application.slot_need() != SlotNeed::FreeSlot) return;
      slots.push_back(&free_slots_.try_emplace(&holder, most - std::min(most, holder.running)).first->second);
    };
    for (const Account* account : application.accounts) add(*account);
    for (const Queue& queue : PathToRoot(*application.queue)) add(queue);
    return slots;
  }

  std::vector<Budget*> budgets_of(const Application& application) {
    std::vector<Budget*> budgets;
    const auto add = [&](const Resources& max, const Resources& used) {
      if (!max.empty()) budgets.push_back(&budgets_.try_emplace(&max, &max, used).first->second);
    };
    for (const Account* account : application.accounts) add(account->max, account->used);
    for (const Queue& queue : PathToRoot(*application.queue)) {
      if (queue.parent != nullptr) add(queue.max, queue.used);
    }
    return budgets;
  }

  static bool charge(const Resources& size, const std::vector<Budget*>& budgets) {
    const auto is_short = [&](const Budget* budget) { return size.first_past(*budget->max, budget->used) != nullptr; };
    if (std::ranges::any_of(budgets, is_short)) return false;
    for (Budget* budget : budgets) budget->used += size;
    return true;
  }

  void set(Pod& pod, PodCondition condition) {
    if (pod.condition != condition) demand_.new_conditions.emplace_back(&pod, condition);
  }

  const Backlog& backlog_;
  absl::node_hash_map<const Resources*, Budget> budgets_;
  absl::node_hash_map<const void*, std::uint64_t> free_slots_;  // By queue or account.
  Demand demand_;
};

}  // namespace

Demand survey_demand(const Queue& root, const Backlog& backlog) {
  DemandSurvey survey(backlog);
  survey.visit(root);
  return survey.take();
}

}  // namespace alicorn::engine
