#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <ranges>
#include <vector>

#include "engine/state/node.h"

namespace alicorn::engine {

// Numbers the events of one kind, and keeps each node's latest.
class NodeLog {
 public:
  void note(Node& node) {
    if (index_of(node.id) >= entries_.size()) entries_.resize(index_of(node.id) + 1);
    Entry& entry = entries_[index_of(node.id)];
    entry.latest = ++count_;
    if (entry.place && node.known()) {
      newest_first_.splice(newest_first_.begin(), newest_first_, *entry.place);
    } else if (node.known()) {
      entry.place = newest_first_.insert(newest_first_.begin(), &node);
    } else if (entry.place) {
      newest_first_.erase(*entry.place);
      entry.place.reset();
    }
  }

  std::uint64_t count() const { return count_; }
  // Of a node that has been noted. It may have gone since.
  std::uint64_t latest(NodeId node) const { return entries_[index_of(node)].latest; }
  // The known nodes that have had an event since there were so many, the most recent first.
  auto since(std::uint64_t count) const {
    return newest_first_ | std::views::take_while([this, count](const Node* node) { return latest(node->id) > count; });
  }

 private:
  struct Entry {
    std::uint64_t latest = 0;
    std::optional<std::list<Node*>::iterator> place;
  };

  std::uint64_t count_ = 0;
  std::vector<Entry> entries_;  // By NodeId.
  std::list<Node*> newest_first_;
};

}  // namespace alicorn::engine
