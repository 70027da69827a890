#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/state/application.h"
#include "model/disruption.h"
#include "model/source.h"

namespace alicorn::engine {

// The priority classes and disruption budgets, which decide who is preempted last.
class DisruptionBudgets {
 public:
  struct Budget {
    std::shared_ptr<const DisruptionBudgetSpec> spec;
    std::int64_t left = 0;  // What its status allows, less our victims since.
  };

  // Nobody is preempted until both lists are complete, so a new list can start from nothing.
  void list_started(Source source);
  void list_ended(Source source);
  bool known() const { return classes_known_ && budgets_known_; }

  void seen(const PriorityClassSpec& priority_class);
  void seen(const std::shared_ptr<const DisruptionBudgetSpec>& budget);
  void class_gone(const std::string& name) { opted_out_classes_.erase(name); }
  void budget_gone(const NamespacedName& name) { budgets_.erase(name); }

  const absl::flat_hash_set<std::string>& opted_out_classes() const { return opted_out_classes_; }
  const absl::btree_map<NamespacedName, Budget>& budgets() const { return budgets_; }

  bool has_opted_out(const PodSpec& pod) const;
  std::vector<const Budget*> budgets_over(const PodSpec& pod) const;
  void count_victim(const PodSpec& pod);

 private:
  absl::flat_hash_set<std::string> opted_out_classes_;
  absl::btree_map<NamespacedName, Budget> budgets_;
  bool classes_known_ = false;
  bool budgets_known_ = false;
};

}  // namespace alicorn::engine
