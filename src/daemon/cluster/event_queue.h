#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <variant>

#include "model/effects.h"

namespace alicorn::cluster {

struct MergedEvent {
  PostEvent event;  // The first of them.
  std::uint32_t count = 1;
};

// Kubernetes events that wait to be sent: warnings first, and otherwise oldest first. Those that differ only in their
// time are merged, but for milestones. When it is full the oldest Normal one is dropped, or failing that the oldest
// warning.
class EventQueue {
 public:
  static constexpr std::size_t kCapacity = 4096;

  void push(PostEvent event);
  void push(Milestone milestone);
  bool empty() const { return warnings_.empty() && routine_.empty(); }
  MergedEvent pop();

 private:
  struct IgnoringTime {
    bool operator()(const PostEvent& a, const PostEvent& b) const;
  };
  using Counts = std::map<PostEvent, std::uint32_t, IgnoringTime>;
  using Line = std::deque<std::variant<Counts::iterator, Milestone>>;

  void drop_excess();

  Counts counts_;  // Each entry is in exactly one of the lines.
  Line warnings_;
  Line routine_;
};

}  // namespace alicorn::cluster
