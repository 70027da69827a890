#include "daemon/cluster/event_queue.h"

#include <tuple>
#include <utility>

#include "base/limits.h"
#include "base/object_key.h"
#include "model/milestone.h"

namespace alicorn::cluster {

bool EventQueue::IgnoringTime::operator()(const PostEvent& a, const PostEvent& b) const {
  return std::tie(a.regarding, a.type, a.reason, a.action, a.note) <
         std::tie(b.regarding, b.type, b.reason, b.action, b.note);
}

void EventQueue::push(PostEvent event) {
  const auto [entry, is_new] = counts_.try_emplace(std::move(event), 0);
  ++entry->second;
  if (is_new) add(std::string(entry->first.regarding.namespace_name), entry->first.type, entry);
}

void EventQueue::push(Milestone milestone) {
  const std::string namespace_name(namespace_in(milestone.pod_name.view()));
  add(namespace_name, EventType::Normal, std::move(milestone));
}

void EventQueue::add(const std::string& namespace_name, EventType type, Waiting event) {
  waiting_.push(namespace_name, {.is_normal = type == EventType::Normal, .serial = ++added_}, std::move(event));
  if (waiting_.size() <= limits::kEventsWaiting) return;

  const bool is_over_share =
      waiting_.waiting_in(namespace_name).size() > limits::kEventsWaiting / waiting_.namespace_count();
  const std::string loser(is_over_share ? namespace_name : waiting_.longest_line());
  const auto& line = waiting_.waiting_in(loser);
  const auto oldest_normal = line.lower_bound({.is_normal = true});
  const auto [place, dropped] = oldest_normal != line.end() ? *oldest_normal : *line.begin();
  if (const auto* entry = std::get_if<Counts::iterator>(&dropped)) counts_.erase(*entry);
  waiting_.erase(loser, place);
}

MergedEvent EventQueue::pop() {
  const Waiting first = waiting_.pop();
  MergedEvent merged;
  if (const auto* milestone = std::get_if<Milestone>(&first)) {
    merged = {.event = event_of(*milestone)};
  } else {
    auto entry = counts_.extract(std::get<Counts::iterator>(first));
    merged = {.event = std::move(entry.key()), .count = entry.mapped()};
  }
  waiting_.started(merged.event.regarding.namespace_name);
  return merged;
}

}  // namespace alicorn::cluster
