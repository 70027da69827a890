#include "api/metrics/finished_applications.h"

#include <algorithm>

namespace alicorn::api {

void FinishedApplications::add(const ApplicationRow& finished) {
  Counts& counts = by_queue_[finished.queue];
  ++(finished.state == ApplicationState::Failed ? counts.failed : counts.completed);
  counts.last_added = ++added_;
  if (by_queue_.size() <= kMostQueues) return;
  by_queue_.erase(std::ranges::min_element(by_queue_, {}, [](const auto& entry) { return entry.second.last_added; }));
}

void FinishedApplications::expose(const ClusterView& view, Exposition& out) const {
  auto& total =
      out.counter("yunikorn_queue_app_total", "Applications that have ended in a queue, which may have gone since.");
  const auto add = [&](const std::string& queue, const Counts& counts) {
    total.add({{"queue", queue}, {"state", "completed"}}, counts.completed);
    total.add({{"queue", queue}, {"state", "failed"}}, counts.failed);
  };
  for (const auto& [queue, counts] : by_queue_) add(queue, counts);
  for (const QueueRow& queue : view.queues) {
    if (queue.is_leaf && !by_queue_.contains(queue.path)) add(queue.path, {});
  }
}

}  // namespace alicorn::api
