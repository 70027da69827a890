#pragma once

#include <cstddef>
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
    latest_[index_of(node.id)] = ++count_;
    if (!events_.empty() && events_.back().id == node.id) events_.pop_back();
    if (node.known()) events_.push_back({.number = count_, .id = node.id, .node = &node});
    if (events_.size() > 2 * latest_.size()) std::erase_if(events_, [this](const Event& e) { return !is_latest(e); });
  }

  std::uint64_t count() const { return count_; }
  bool has_event_since(std::uint64_t count, NodeId node) const { return latest_[index_of(node)] > count; }
  // The known nodes that have had an event since there were so many, the most recent first.
  auto since(std::uint64_t count) const {
    return events_ | std::views::reverse |
           std::views::take_while([count](const Event& event) { return event.number > count; }) |
           std::views::filter([this](const Event& event) { return is_latest(event); }) |
           std::views::transform(&Event::node);
  }

 private:
  struct Event {
    std::uint64_t number = 0;
    NodeId id{};
    Node* node = nullptr;  // It may have gone, unless this is its latest event.
  };

  bool is_latest(const Event& event) const { return latest_[index_of(event.id)] == event.number; }

  std::uint64_t count_ = 0;
  std::vector<std::uint64_t> latest_;  // By NodeId.
  std::vector<Event> events_;          // Oldest first.
};

}  // namespace alicorn::engine
