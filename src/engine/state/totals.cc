#include "engine/state/totals.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "base/check.h"
#include "engine/state/pod_times.h"

namespace alicorn::engine::totals {
namespace {

// A swap is charged nothing: its placeholder is, until the pod takes its place.
template <typename Change>
void change_nominated(const Pod& pod, Change change) {
  if (pod.nomination->kind == NominationKind::Swap) return;
  for (QuotaUsage* quota : quotas_of(*pod.application)) change(quota->nominated);
}

template <typename Change>
void change_never_ending(const Pod& pod, Change change) {
  if (!pod.never_ends()) return;
  change(pod.application->never_ending.edit());
  for (QuotaUsage* quota : quotas_of(*pod.application)) change(quota->never_ending);
}

void change_parts_of_used(const Pod& pod, int sign) {
  const Instant limit_end = limit_end_of(pod);
  if (!pod.frees_room() && !pod.loan.is_taken() && limit_end == kNever) return;
  const auto quotas = quotas_of(*pod.application);
  for (QuotaUsage* quota : quotas) {
    if (pod.frees_room()) quota->leaving.add_multiple(*pod.size, sign);
    if (pod.loan.is_taken()) quota->borrowed.add_multiple(*pod.size, sign);
    if (limit_end == kNever || quota == quotas.back()) continue;
    Resources& ending = quota->limit_ends[limit_end];
    ending.add_multiple(*pod.size, sign);
    if (ending.empty()) quota->limit_ends.erase(limit_end);
  }
}

bool is_terminating(const Pod& pod) { return pod.spec->deleting && !pod.overdue && !pod.is_placeholder(); }

void raise_peak(const Pod& pod) {
  Application& application = *pod.application;
  if (!application.gang) {
    application.peak.edit().raise_to(application.used);
    return;
  }
  Resources real = application.used;
  real -= application.gang->used;
  application.peak.edit().raise_to(real);
  application.peak.edit().raise_to(application.gang->used);
}

}  // namespace

void add_pending(const Pod& pod) {
  Application& application = *pod.application;
  application.pending += *pod.size;
  if (pod.run_limit != kNoLimit) ++application.pending_limits[pod.run_limit];
  application.priorities.add(pod.spec->priority);
  for (Queue& queue : PathToRoot(*application.queue)) queue.pending += *pod.size;
  application.queue->priorities.add(pod.spec->priority);
  refresh_priority(*application.queue);
}

void remove_pending(const Pod& pod) {
  Application& application = *pod.application;
  application.pending -= *pod.size;
  if (pod.run_limit != kNoLimit && --application.pending_limits[pod.run_limit] == 0)
    application.pending_limits.erase(pod.run_limit);
  application.priorities.remove(pod.spec->priority);
  for (Queue& queue : PathToRoot(*application.queue)) queue.pending -= *pod.size;
  application.queue->priorities.remove(pod.spec->priority);
  refresh_priority(*application.queue);
}

void add_used(const Pod& pod) {
  Application& application = *pod.application;
  application.used += *pod.size;
  if (pod.is_placeholder()) application.gang->used += *pod.size;
  raise_peak(pod);
  for (Queue& queue : PathToRoot(*application.queue)) {
    if (queue.used.empty() && queue.parent != nullptr) queue.parent->children_in_use.add(queue);
    queue.used += *pod.size;
  }
  for (Account* account : application.accounts) account->used += *pod.size;
  change_parts_of_used(pod, 1);
  change_never_ending(pod, [&](Resources& sum) { sum += *pod.size; });
  application.queue->running_priorities.add(pod.spec->priority);
  if (is_terminating(pod)) ++application.terminating;
}

void remove_used(const Pod& pod) {
  Application& application = *pod.application;
  application.used -= *pod.size;
  if (pod.is_placeholder()) application.gang->used -= *pod.size;
  for (Queue& queue : PathToRoot(*application.queue)) {
    queue.used -= *pod.size;
    if (queue.used.empty() && queue.parent != nullptr) queue.parent->children_in_use.remove(queue);
  }
  for (Account* account : application.accounts) account->used -= *pod.size;
  change_parts_of_used(pod, -1);
  change_never_ending(pod, [&](Resources& sum) { sum -= *pod.size; });
  application.queue->running_priorities.remove(pod.spec->priority);
  if (is_terminating(pod)) --application.terminating;
}

void add_nominee(const Pod& pod) {
  ++pod.application->nominees;
  change_nominated(pod, [&](Resources& sum) { sum += *pod.size; });
}

void remove_nominee(const Pod& pod) {
  --pod.application->nominees;
  change_nominated(pod, [&](Resources& sum) { sum -= *pod.size; });
}

void add_hold(Nomination& hold) {
  Application& application = *hold.application;
  ++application.holds;
  application.queue->held_nodes += hold.hold.nodes;
  const auto quotas = quotas_of(application);
  for (QuotaUsage* quota : std::span(quotas).first(hold.hold.quotas)) quota->holds.push_back(&hold);
}

void remove_hold(Nomination& hold) {
  Application& application = *hold.application;
  --application.holds;
  application.queue->held_nodes -= hold.hold.nodes;
  std::size_t erased = 0;
  for (QuotaUsage* quota : quotas_of(application)) erased += std::erase(quota->holds, &hold);
  check_equal(erased, hold.hold.quotas, "the number of quotas that list a hold");
}

void count_member(const Pod& pod, int sign) {
  if (!pod.is_leaving()) (pod.node != nullptr ? pod.group->members_running : pod.group->members_waiting) += sign;
}

void add_placeholder(Pod& pod) {
  Gang& gang = *pod.application->gang;
  ++gang.placeholders;
  if (pod.is_leaving()) {
    ++gang.leaving;
    return;
  }
  (pod.node != nullptr ? pod.group->placed : pod.group->waiting).insert(&pod);
  if (pod.node != nullptr) gang.first_placed = std::min(gang.first_placed, pod.placed_at);
  if (pod.is_assumed()) ++gang.unconfirmed;
}

void remove_placeholder(Pod& pod) {
  Gang& gang = *pod.application->gang;
  --gang.placeholders;
  if (pod.is_leaving()) {
    --gang.leaving;
    return;
  }
  (pod.node != nullptr ? pod.group->placed : pod.group->waiting).erase(&pod);
  if (pod.is_assumed()) --gang.unconfirmed;
}

void set_has_slot(Application& application, bool holds) {
  if (application.has_slot == holds) return;
  application.has_slot = holds;
  for (Queue& queue : PathToRoot(*application.queue)) queue.running += holds ? 1 : -1;
  for (Account* account : application.accounts) account->running += holds ? 1 : -1;
}

std::optional<std::int32_t> shown_priority(const Queue& queue, const Priorities& pending) {
  const std::optional<std::int32_t> highest = pending.highest();
  if (!highest) return std::nullopt;
  const std::int64_t own = queue.properties.priority_fence ? 0 : *highest;
  using Range = std::numeric_limits<std::int32_t>;
  return std::clamp<std::int64_t>(own + queue.properties.priority_offset, Range::min(), Range::max());
}

void refresh_priority(Queue& start) {
  for (Queue& queue : PathToRoot(start)) {
    const std::optional<std::int32_t> shown = shown_priority(queue, queue.priorities);
    if (shown == queue.priority) return;
    if (queue.parent != nullptr && queue.priority) queue.parent->priorities.remove(*queue.priority);
    if (queue.parent != nullptr && shown) queue.parent->priorities.add(*shown);
    queue.priority = shown;
  }
}

}  // namespace alicorn::engine::totals
