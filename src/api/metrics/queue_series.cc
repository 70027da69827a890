#include "api/metrics/queue_series.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/metrics/application_states.h"

namespace alicorn::api {
namespace {

void expose_work(const QueueRow& queue, Exposition& out) {
  auto& applications =
      out.gauge("yunikorn_queue_app", "A queue's own applications, by state. Completed and failed only grow.");
  for (const auto& [state, label] : kLiveStates) {
    applications.add({{"queue", queue.path}, {"state", label}}, count_in(queue.applications_by_state, state));
  }
  applications.add({{"queue", queue.path}, {"state", "completed"}}, queue.counters.completed);
  applications.add({{"queue", queue.path}, {"state", "failed"}}, queue.counters.failed);

  auto& pods = out.counter(fmt::format("yunikorn_{}_queue_container", queue.path),
                           "Pods that were allocated and released in this queue.");
  pods.add({{"state", "allocated"}}, queue.counters.allocated);
  pods.add({{"state", "released"}}, queue.counters.released);
}

void expose_waiting(const QueueRow& queue, Instant now, Exposition& out) {
  auto& waiting = out.gauge("alicorn_pending_pods", "Pods that wait, by what blocks them.");
  for (const auto& [cause, count] : queue.waiting_by_cause) {
    waiting.add({{"queue", queue.path}, {"reason", name_of(cause)}}, count);
  }
  const Duration age = std::max(now - queue.oldest_waiting.value_or(now), Duration::zero());
  out.gauge("alicorn_oldest_pending_pod_age_seconds", "The age of a queue's oldest waiting pod, or 0.")
      .add({{"queue", queue.path}}, seconds_in(age));
}

void expose_pod_groups(const QueueRow& queue, Exposition& out) {
  auto& groups = out.gauge("alicorn_pod_groups", "A queue's own pod groups, by phase.");
  for (const auto& [phase, count] : queue.pod_groups_by_phase) {
    groups.add({{"phase", name_of(phase)}, {"queue", queue.path}}, count);
  }
}

}  // namespace

void QueueSeries::expose(const ClusterView& view, Exposition& out) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Shown> before = std::exchange(shown_by_queue_, {});
  for (const QueueRow& queue : view.queues) {
    Shown& shown = shown_by_queue_[queue.path];
    shown = std::move(before[queue.path]);
    expose_amounts(queue, shown, out);
    // A queue that a reload made a parent keeps its applications.
    if (queue.is_leaf || queue.counters.allocated > 0 || !queue.applications_by_state.empty()) {
      expose_work(queue, out);
      expose_waiting(queue, view.now, out);
      expose_pod_groups(queue, out);
    }
  }
}

void QueueSeries::expose_amounts(const QueueRow& queue, Shown& shown, Exposition& out) {
  auto& family = out.gauge("yunikorn_queue_resource", "A queue's limits and amounts, with those of its children.");
  const auto add = [&](std::string_view state, std::string_view resource, auto amount) {
    family.add({{"queue", queue.path}, {"resource", resource}, {"state", state}}, amount);
  };
  const auto add_all = [&](std::string_view state, const ResourceMap& amounts) {
    for (const auto& [resource, amount] : amounts) {
      add(state, resource, amount);
      if (shown.size() < kMostRemembered) shown.emplace(state, resource);
    }
  };
  for (const auto& [state, resource] : shown) add(state, resource, 0);
  for (const std::string_view state : {"allocated", "pending", "preempting"}) {
    for (const std::string_view resource : {kVcore, kMemory, kPods}) add(state, resource, 0);
  }
  add_all("guaranteed", queue.quota.guaranteed);
  add_all("max", queue.quota.max);
  add_all("allocated", queue.used);
  add_all("pending", queue.pending);
  add_all("preempting", queue.preempting);
  add("maxRunningApps", "apps", queue.quota.max_applications);
}

}  // namespace alicorn::api
