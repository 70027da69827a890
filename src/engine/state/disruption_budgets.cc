#include "engine/state/disruption_budgets.h"

#include "base/limits.h"
#include "constraints/label_selector.h"

namespace alicorn::engine {

void DisruptionBudgets::list_started(Source source) {
  if (source == Source::PriorityClasses) {
    opted_out_classes_.clear();
    classes_known_ = false;
  } else {
    budgets_.clear();
    budgets_known_ = false;
  }
}

void DisruptionBudgets::list_ended(Source source) {
  (source == Source::PriorityClasses ? classes_known_ : budgets_known_) = true;
}

void DisruptionBudgets::seen(const PriorityClassSpec& priority_class) {
  opted_out_classes_.erase(priority_class.name);
  if (!priority_class.allows_preemption) opted_out_classes_.insert(priority_class.name);
}

void DisruptionBudgets::seen(const std::shared_ptr<const DisruptionBudgetSpec>& budget) {
  budgets_[{budget->namespace_name, budget->name}] = {.spec = budget, .left = budget->disruptions_allowed};
}

bool DisruptionBudgets::has_opted_out(const PodSpec& pod) const {
  return pod.allows_preemption ? !*pod.allows_preemption : opted_out_classes_.contains(*pod.priority_class);
}

void DisruptionBudgets::count_victim(const PodSpec& pod) {
  for (const Budget* budget : budgets_over(pod)) --budgets_.at({pod.namespace_name, budget->spec->name}).left;
}

std::vector<const DisruptionBudgets::Budget*> DisruptionBudgets::budgets_over(const PodSpec& pod) const {
  std::vector<const Budget*> found;
  if (budgets_.empty()) return found;
  auto at = budgets_.lower_bound({pod.namespace_name, ""});
  for (std::size_t read = 0; read < limits::kDisruptionBudgetsPerNamespace; ++read, ++at) {
    if (at == budgets_.end() || at->first.first != pod.namespace_name) break;
    if (constraints::matches(at->second.spec->selector, pod.labels)) found.push_back(&at->second);
  }
  return found;
}

}  // namespace alicorn::engine
