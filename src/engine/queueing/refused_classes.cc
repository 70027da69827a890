#include "engine/queueing/refused_classes.h"

namespace alicorn::engine {

// Mostly a class is refused as it was before, and then keeps its places.
void RefusedClasses::add(ClassState& pod_class, Wait wait, const RetryKey& key, std::uint64_t rule_changes) {
  const bool stays = pod_class.wait && pod_class.wait->in_line == wait.in_line && *pod_class.retry_list == key;
  if (!stays) withdraw(pod_class);
  if (pod_class.wait) forget_wait(pod_class);
  pod_class.wait = std::move(wait);
  pod_class.refusal_serial = ++added_;
  if (pod_class.wait->awaits(Requeue::PeerArrived)) awaiting_peers_.add(pod_class);
  if (const Instant when = pod_class.wait->retry_time; when != kNever) by_retry_time_[{when, added_}] = &pod_class;
  if (stays) return;

  pod_class.retry_list = lists_by_key_.intern(key);
  RetryListState& list = pod_class.retry_list.attached();
  list.key = &*pod_class.retry_list;
  if (list.classes.size() == 0) list.rule_changes_seen = rule_changes;
  put_back(pod_class);
}

void RefusedClasses::remove(ClassState& pod_class) {
  if (!pod_class.wait) return;
  withdraw(pod_class);
  forget_wait(pod_class);
  pod_class.wait.reset();
  pod_class.retry_list = {};
}

void RefusedClasses::withdraw(ClassState& pod_class) {
  PodSet* const pod_set = std::exchange(pod_class.listed, nullptr);
  if (pod_set == nullptr) return;
  RetryListState& list = pod_class.retry_list.attached();
  list.classes.remove(*pod_set);
  if (list.classes.size() == 0) unindex(list);
  if (!pod_class.wait->in_line) return;
  const auto line = lines_by_queue_.find(list.key->queue);
  line->second.classes.remove(*pod_set);
  if (line->second.classes.size() != 0) return;
  lines_.remove(line->second);
  lines_by_queue_.erase(line);
}

void RefusedClasses::put_back(ClassState& pod_class) {
  if (!pod_class.wait || pod_class.listed != nullptr) return;
  pod_class.listed = &pod_class.first_pod_set();
  RetryListState& list = pod_class.retry_list.attached();
  if (list.classes.size() == 0) index(list);
  list.classes.add(*pod_class.listed);
  if (!pod_class.wait->in_line) return;
  Line& line = lines_by_queue_[list.key->queue];
  if (line.classes.size() == 0) lines_.add(line);
  line.classes.add(*pod_class.listed);
}

void RefusedClasses::index(RetryListState& list) {
  retry_lists_.add(list);
  if (list.is_unfinished) unfinished_[list.key->queue].add(list);
}

void RefusedClasses::unindex(RetryListState& list) {
  retry_lists_.remove(list);
  if (!list.is_unfinished) return;
  const auto of_queue = unfinished_.find(list.key->queue);
  of_queue->second.remove(list);
  if (of_queue->second.empty()) unfinished_.erase(of_queue);
}

void RefusedClasses::set_unfinished(RetryListState& list, bool is_unfinished) {
  if (list.is_unfinished == is_unfinished) return;
  const bool is_indexed = list.classes.size() != 0;
  if (is_indexed) unindex(list);
  list.is_unfinished = is_unfinished;
  if (is_indexed) index(list);
}

std::vector<RetryListState*> RefusedClasses::unfinished_in(const Queue& queue) const {
  const auto found = unfinished_.find(&queue);
  return found == unfinished_.end() ? std::vector<RetryListState*>() : found->second.copy();
}

const Line* RefusedClasses::line_of(const Queue& queue) const {
  const auto found = lines_by_queue_.find(&queue);
  return found == lines_by_queue_.end() ? nullptr : &found->second;
}

void RefusedClasses::forget_wait(ClassState& pod_class) {
  const Wait& wait = *pod_class.wait;
  if (wait.awaits(Requeue::PeerArrived)) awaiting_peers_.remove(pod_class);
  if (wait.retry_time != kNever) by_retry_time_.erase({wait.retry_time, pod_class.refusal_serial});
}

}  // namespace alicorn::engine
