#include "daemon/cluster/event_queue.h"

#include <tuple>
#include <utility>

namespace alicorn::cluster {

bool EventQueue::IgnoringTime::operator()(const PostEvent& a, const PostEvent& b) const {
  return std::tie(a.regarding, a.type, a.reason, a.action, a.note) <
         std::tie(b.regarding, b.type, b.reason, b.action, b.note);
}

void EventQueue::push(PostEvent event) {
  Line& line = event.type == EventType::Warning ? warnings_ : routine_;
  const auto [entry, is_new] = counts_.try_emplace(std::move(event), 0);
  ++entry->second;
  if (is_new) line.push_back(entry);
  if (counts_.size() > kCapacity) pop_from(routine_.empty() ? warnings_ : routine_);
}

MergedEvent EventQueue::pop() { return pop_from(warnings_.empty() ? routine_ : warnings_); }

MergedEvent EventQueue::pop_from(Line& line) {
  auto entry = counts_.extract(line.front());
  line.pop_front();
  return {.event = std::move(entry.key()), .count = entry.mapped()};
}

}  // namespace alicorn::cluster
