#include "api/history.h"

#include "model/view.h"

namespace alicorn::api {

History::Sample History::sample_of(Instant at, const ClusterView& view) {
  const auto running = view.applications_by_state.find(ApplicationState::Running);
  const Amount* waiting = view.queues.empty() ? nullptr : find_value(view.queues.front().pending, kPods);
  return {.at = at,
          .running_applications = running == view.applications_by_state.end() ? 0 : running->second,
          .allocations = view.allocation_count,
          .waiting_pods = waiting == nullptr ? 0 : static_cast<std::size_t>(*waiting)};
}

void History::add(Instant at, const ClusterView& view) {
  const std::scoped_lock lock(mutex_);
  while (!samples_.empty() && samples_.back().at > at) samples_.pop_back();  // The clock has been set back.
  if (samples_.size() == kCapacity) samples_.pop_front();
  samples_.push_back(sample_of(at, view));
}

std::vector<History::Sample> History::samples() const {
  const std::scoped_lock lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

}  // namespace alicorn::api
