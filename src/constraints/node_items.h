#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <vector>

#include "constraints/occupant.h"

namespace alicorn::constraints {

// Things that pods take on their nodes, such as ports. `kItemsOf` gives a pod's, or null.
template <typename Item, const std::vector<Item>* (*kItemsOf)(const Occupant&)>
class NodeItems {
 public:
  void apply(const Move& move) {
    if (kItemsOf(*move.occupant) == nullptr) return;
    std::vector<Item>& items = by_node_[move.node];
    apply_to(items, move);
    if (items.empty()) by_node_.erase(move.node);
  }

  // Whether any item on the node passes the test.
  template <typename Test>
  bool any_on(NodeId node, const Trial& trial, Test test) const {
    static const std::vector<Item> none;
    const auto found = by_node_.find(node);
    const std::vector<Item>& present = found == by_node_.end() ? none : found->second;
    if (!touches(trial, node)) return std::ranges::any_of(present, test);
    std::vector<Item> supposed = present;
    for (const Move& move : trial) {
      if (move.node == node && kItemsOf(*move.occupant) != nullptr) apply_to(supposed, move);
    }
    return std::ranges::any_of(supposed, test);
  }

 private:
  static void apply_to(std::vector<Item>& items, const Move& move) {
    for (const Item& item : *kItemsOf(*move.occupant)) {
      if (move.pods > 0) {
        items.push_back(item);
      } else {
        items.erase(std::ranges::find(items, item));
      }
    }
  }

  absl::flat_hash_map<NodeId, std::vector<Item>> by_node_;
};

}  // namespace alicorn::constraints
