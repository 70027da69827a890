#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "base/fair_queue.h"
#include "model/effects.h"

namespace alicorn::cluster {

struct MergedEvent {
  PostEvent event;  // The first of the merged events.
  std::uint32_t count = 1;
};

// Kubernetes events that wait to be sent. Namespaces share the window, and within one warnings go first, and otherwise
// the oldest. Events that differ only in their time are merged, except for milestones. When the queue is full, a
// namespace with more than its share loses its oldest Normal event, or failing that its oldest warning.
class EventQueue {
 public:
  void push(PostEvent event);
  void push(Milestone milestone);
  bool can_pop(std::size_t window) const { return waiting_.can_pop(window); }
  // The event counts as in flight until ended() is called for it.
  MergedEvent pop();
  void ended(const MergedEvent& sent) { waiting_.ended(sent.event.regarding.namespace_name); }

 private:
  struct IgnoringTime {
    bool operator()(const PostEvent& a, const PostEvent& b) const;
  };
  using Counts = std::map<PostEvent, std::uint32_t, IgnoringTime>;
  using Waiting = std::variant<Counts::iterator, Milestone>;
  struct Place {
    bool is_normal = false;
    std::uint64_t serial = 0;

    auto operator<=>(const Place&) const = default;
  };

  void add(const std::string& namespace_name, EventType type, Waiting event);

  Counts counts_;  // Each entry is in `waiting_` once.
  FairQueue<Place, Waiting> waiting_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::cluster
