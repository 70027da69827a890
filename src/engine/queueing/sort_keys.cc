#include "engine/queueing/sort_keys.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>

#include "engine/state/past_use.h"

namespace alicorn::engine {
namespace {

double as_double(Total total) { return static_cast<double>(saturated(total)); }

double dominant_share(const Queue& queue) {
  double largest = 0;
  for (const auto& [resource, used] : queue.used) {
    const std::optional<Total> base = share_base(queue, resource);
    if (base) largest = std::max(largest, *base == 0 ? 1 : as_double(used) / as_double(*base));
  }
  return largest;
}

}  // namespace

QueueKey sort_key(const Queue& queue) {
  QueueKey key{.queue = &queue};
  key.refresh();
  return key;
}

void QueueKey::refresh() {
  priority = queue->priority.value_or(0);
  leading_priority = queue->parent->properties.priority_first ? priority : 0;
  share = queue->parent->properties.half_life > Duration::zero() ? decayed_share_of(*queue) : dominant_share(*queue);
  pending = queue->pending;
}

bool QueueKey::operator<(const QueueKey& other) const {
  if (leading_priority != other.leading_priority) return leading_priority > other.leading_priority;
  if (share != other.share) return share < other.share;
  if (priority != other.priority) return priority > other.priority;
  if (const auto order = pending <=> other.pending; order != 0) return order > 0;
  return queue->path < other.queue->path;
}

ApplicationKey sort_key(const Application& application) {
  return sort_key(application, application.used, application.priorities.highest().value_or(0));
}

ApplicationKey sort_key(const Application& application, const Resources& in_use, std::int32_t priority) {
  const Queue& queue = *application.queue;
  ApplicationKey key{
      .leading_priority = queue.properties.priority_first ? priority : 0,
      .long_wait_since = application.has_waited_long ? application.waiting_since : kNever,
      .users_past_share = queue.properties.half_life > Duration::zero() ? application.accounts.front()->past_share : 0,
      .expected_work = application.expected_work,
      .priority = priority,
      .submitted = application.submitted,
      .application = &application};
  if (queue.properties.application_sort == ApplicationSort::Fifo) {
    key.fifo_time = application.submitted;
    return key;
  }
  for (const auto& [resource, used] : in_use) {
    // Without a guarantee the raw amount counts, so in practice bytes of memory decide.
    key.shares.push_back(as_double(used) / as_double(std::max<Total>(queue.guaranteed[resource], 1)));
  }
  std::ranges::sort(key.shares, std::greater());
  return key;
}

bool ApplicationKey::operator<(const ApplicationKey& other) const {
  if (leading_priority != other.leading_priority) return leading_priority > other.leading_priority;
  if (long_wait_since != other.long_wait_since) return long_wait_since < other.long_wait_since;
  if (users_past_share != other.users_past_share) return users_past_share < other.users_past_share;
  if (expected_work != other.expected_work) return expected_work < other.expected_work;
  if (shares != other.shares) return shares < other.shares;
  if (fifo_time != other.fifo_time) return fifo_time < other.fifo_time;
  if (priority != other.priority) return priority > other.priority;
  if (submitted != other.submitted) return submitted < other.submitted;
  const PodSpec& ours = *application->originator;
  const PodSpec& theirs = *other.application->originator;
  return std::tie(ours.namespace_name, ours.name, application->id) <
         std::tie(theirs.namespace_name, theirs.name, other.application->id);
}

bool goes_before(const Pod* a, const Pod* b) {
  if (a->application == b->application) return MostUrgentFirst()(a, b);
  const Queue* ours = a->application->queue;
  const Queue* theirs = b->application->queue;
  if (ours == theirs) return sort_key(*a->application) < sort_key(*b->application);
  const Queue& shared = common_ancestor(*ours, *theirs);
  if (ours == &shared || theirs == &shared) return ours == &shared;
  while (ours->parent != &shared) ours = ours->parent;
  while (theirs->parent != &shared) theirs = theirs->parent;
  return sort_key(*ours) < sort_key(*theirs);
}

}  // namespace alicorn::engine
