#include "engine/state/disruption_budgets.h"

#include <algorithm>
#include <iterator>

#include "base/limits.h"
#include "constraints/label_selector.h"
#include "constraints/peers/label_index.h"

namespace alicorn::engine {

void DisruptionBudgets::list_started(Source source) {
  if (source == Source::PriorityClasses) {
    opted_out_classes_.clear();
    classes_known_ = false;
  } else {
    budgets_.clear();
    indexes_.clear();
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
  Budget& known = budgets_[{budget->namespace_name, budget->name}];
  if (!known.spec || known.spec->selector != budget->selector) indexes_.erase(budget->namespace_name);
  known = {.spec = budget, .left = budget->disruptions_allowed};
}

void DisruptionBudgets::budget_gone(const NamespacedName& name) {
  budgets_.erase(name);
  indexes_.erase(name.first);
}

bool DisruptionBudgets::has_opted_out(const PodSpec& pod) const {
  return pod.allows_preemption ? !*pod.allows_preemption : opted_out_classes_.contains(*pod.priority_class);
}

void DisruptionBudgets::count_victim(const PodSpec& pod) {
  for (const Budget* budget : budgets_over(pod)) --budgets_.at({pod.namespace_name, budget->spec->name}).left;
}

std::vector<const DisruptionBudgets::Budget*> DisruptionBudgets::budgets_over(const PodSpec& pod) const {
  std::vector<const Budget*> found;
  const auto first = budgets_.lower_bound({pod.namespace_name, ""});
  if (first == budgets_.end() || first->first.first != pod.namespace_name) return found;
  const Index& index = index_of(pod.namespace_name);
  const auto selects_pod = [&](const Budget* budget) {
    return constraints::matches(budget->spec->selector, pod.labels);
  };
  for (const std::string& name : constraints::buckets_of(pod.labels.to_map())) {
    if (const auto bucket = index.find(name); bucket != index.end())
      std::ranges::copy_if(bucket->second, std::back_inserter(found), selects_pod);
  }
  return found;
}

const DisruptionBudgets::Index& DisruptionBudgets::index_of(const std::string& namespace_name) const {
  const auto [entry, is_new] = indexes_.try_emplace(namespace_name);
  Index& index = entry->second;
  if (!is_new) return index;
  const auto budgets_in = [&](const std::string& name) {
    const auto bucket = index.find(name);
    return bucket == index.end() ? 0 : bucket->second.size();
  };
  auto at = budgets_.lower_bound({namespace_name, ""});
  for (std::size_t read = 0; read < limits::kDisruptionBudgetsPerNamespace; ++read, ++at) {
    if (at == budgets_.end() || at->first.first != namespace_name) break;
    for (std::string& name : constraints::emptiest_buckets_of(at->second.spec->selector, budgets_in))
      index[std::move(name)].push_back(&at->second);
  }
  return index;
}

}  // namespace alicorn::engine
