#include "daemon/cluster/event_queue.h"

#include <tuple>
#include <utility>

#include "model/milestone.h"

namespace alicorn::cluster {

bool EventQueue::IgnoringTime::operator()(const PostEvent& a, const PostEvent& b) const {
  return std::tie(a.regarding, a.type, a.reason, a.action, a.note) <
         std::tie(b.regarding, b.type, b.reason, b.action, b.note);
}

void EventQueue::push(PostEvent event) {
  Line& line = event.type == EventType::Warning ? warnings_ : routine_;
  const auto [entry, is_new] = counts_.try_emplace(std::move(event), 0);
  ++entry->second;
  if (is_new) line.emplace_back(entry);
  drop_excess();
}

void EventQueue::push(Milestone milestone) {
  routine_.emplace_back(std::move(milestone));
  drop_excess();
}

MergedEvent EventQueue::pop() {
  Line& line = warnings_.empty() ? routine_ : warnings_;
  const Line::value_type first = std::move(line.front());
  line.pop_front();
  if (const auto* milestone = std::get_if<Milestone>(&first)) return {.event = event_of(*milestone)};
  auto entry = counts_.extract(std::get<Counts::iterator>(first));
  return {.event = std::move(entry.key()), .count = entry.mapped()};
}

void EventQueue::drop_excess() {
  if (warnings_.size() + routine_.size() <= kCapacity) return;
  Line& line = routine_.empty() ? warnings_ : routine_;
  if (const auto* entry = std::get_if<Counts::iterator>(&line.front())) counts_.erase(*entry);
  line.pop_front();
}

}  // namespace alicorn::cluster
