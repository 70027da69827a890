#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <vector>

#include "constraints/trial.h"

namespace alicorn::constraints {

// Things that pods take on their nodes, such as ports. `kItemsOf` gives a pod's, or null.
template <typename Item, const std::vector<Item>* (*kItemsOf)(const PodConstraints&)>
class NodeItems {
 public:
  void apply(const Move& move) {
    if (kItemsOf(*move.constraints) == nullptr) return;
    Counts& items = by_node_[move.node];
    apply_to(items, move);
    if (items.empty()) by_node_.erase(move.node);
  }

  // Whether any item on the node passes the test.
  template <typename Test>
  bool any_on(NodeId node, const Trial& trial, Test test) const {
    static const Counts none;
    const auto found = by_node_.find(node);
    const Counts& present = found == by_node_.end() ? none : found->second;
    const auto passes = [&](const auto& counted) { return test(counted.first); };
    if (trial.on(node).empty()) return std::any_of(present.begin(), present.end(), passes);
    Counts supposed = present;
    for (const Move& move : trial.on(node)) {
      if (kItemsOf(*move.constraints) != nullptr) apply_to(supposed, move);
    }
    return std::any_of(supposed.begin(), supposed.end(), passes);
  }

 private:
  using Counts = absl::flat_hash_map<Item, int>;

  static void apply_to(Counts& items, const Move& move) {
    for (const Item& item : *kItemsOf(*move.constraints)) {
      add_count(items, item, move.pods);
    }
  }

  absl::flat_hash_map<NodeId, Counts> by_node_;
};

}  // namespace alicorn::constraints
