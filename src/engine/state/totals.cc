#include "engine/state/totals.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace alicorn::engine::totals {
namespace {

std::optional<std::int32_t> shown_priority(const Queue& queue) {
  const std::optional<std::int32_t> highest = queue.priorities.highest();
  if (!highest) return std::nullopt;
  const std::int64_t own = queue.properties.priority_fence ? 0 : *highest;
  using Range = std::numeric_limits<std::int32_t>;
  return std::clamp<std::int64_t>(own + queue.properties.priority_offset, Range::min(), Range::max());
}

}  // namespace

void add_pending(const Pod& pod) {
  Application& application = *pod.application;
  application.pending += *pod.size;
  application.priorities.add(pod.spec->priority);
  for (Queue& queue : PathToRoot(*application.queue)) queue.pending += *pod.size;
  application.queue->priorities.add(pod.spec->priority);
  refresh_priority(*application.queue);
}

void remove_pending(const Pod& pod) {
  Application& application = *pod.application;
  application.pending -= *pod.size;
  application.priorities.remove(pod.spec->priority);
  for (Queue& queue : PathToRoot(*application.queue)) queue.pending -= *pod.size;
  application.queue->priorities.remove(pod.spec->priority);
  refresh_priority(*application.queue);
}

void add_used(const Pod& pod) {
  Application& application = *pod.application;
  application.used += *pod.size;
  application.peak.raise_to(application.used);
  for (Queue& queue : PathToRoot(*application.queue)) queue.used += *pod.size;
  for (Account* account : application.accounts) account->used += *pod.size;
}

void remove_used(const Pod& pod) {
  Application& application = *pod.application;
  application.used -= *pod.size;
  for (Queue& queue : PathToRoot(*application.queue)) queue.used -= *pod.size;
  for (Account* account : application.accounts) account->used -= *pod.size;
}

void add_running(Queue& leaf) {
  for (Queue& queue : PathToRoot(leaf)) ++queue.running;
}

void remove_running(Queue& leaf) {
  for (Queue& queue : PathToRoot(leaf)) --queue.running;
}

void set_counts_in_accounts(Application& application, bool counts) {
  if (application.counts_in_accounts == counts) return;
  application.counts_in_accounts = counts;
  for (Account* account : application.accounts) account->running += counts ? 1 : -1;
}

void refresh_priority(Queue& start) {
  for (Queue& queue : PathToRoot(start)) {
    const std::optional<std::int32_t> shown = shown_priority(queue);
    if (shown == queue.priority) return;
    if (queue.parent != nullptr && queue.priority) queue.parent->priorities.remove(*queue.priority);
    if (queue.parent != nullptr && shown) queue.parent->priorities.add(*shown);
    queue.priority = shown;
  }
}

}  // namespace alicorn::engine::totals
