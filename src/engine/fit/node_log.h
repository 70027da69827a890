#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <ranges>
#include <vector>

#include "engine/state/node.h"

namespace alicorn::engine {

// Numbers the events of one kind, and keeps each node's latest.
class NodeLog {
 public:
  void note(Node& node) {
    if (index_of(node.id) >= latest_.size()) latest_.resize(index_of(node.id) + 1);
    std::uint64_t& latest = latest_[index_of(node.id)];
    by_latest_.erase(latest);
    latest = ++count_;
    if (node.known()) by_latest_.emplace_hint(by_latest_.end(), latest, &node);
  }

  std::uint64_t count() const { return count_; }
  // Of a node that has been noted. It may have gone since.
  std::uint64_t latest(NodeId node) const { return latest_[index_of(node)]; }
  // The known nodes that have had an event since there were so many.
  auto since(std::uint64_t count) const {
    return std::ranges::subrange(by_latest_.upper_bound(count), by_latest_.end()) | std::views::values;
  }

 private:
  std::uint64_t count_ = 0;
  std::vector<std::uint64_t> latest_;  // By NodeId.
  absl::btree_map<std::uint64_t, Node*> by_latest_;
};

}  // namespace alicorn::engine
