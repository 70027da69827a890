#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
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
  void budget_gone(const NamespacedName& name);

  const absl::flat_hash_set<std::string>& opted_out_classes() const { return opted_out_classes_; }
  const std::map<NamespacedName, Budget>& budgets() const { return budgets_; }

  bool has_opted_out(const PodSpec& pod) const;
  std::vector<const Budget*> budgets_over(const PodSpec& pod) const;
  void count_victim(const PodSpec& pod);

 private:
  // Each budget is in the label buckets of one requirement of its selector.
  using Index = absl::flat_hash_map<std::string, std::vector<const Budget*>>;

  const Index& index_of(const std::string& namespace_name) const;

  absl::flat_hash_set<std::string> opted_out_classes_;
  std::map<NamespacedName, Budget> budgets_;
  // By namespace. One is made when it is next read, and goes when a budget there comes, goes or changes its selector.
  mutable absl::flat_hash_map<std::string, Index> indexes_;
  bool classes_known_ = false;
  bool budgets_known_ = false;
};

}  // namespace alicorn::engine
