#include "api/history.h"

#include "model/view.h"

namespace alicorn::api {

void History::add(Instant at, const ClusterView& view) {
  const auto running = view.applications_by_state.find(ApplicationState::Running);
  const std::lock_guard lock(mutex_);
  if (samples_.size() == kCapacity) samples_.pop_front();
  samples_.push_back({.at = at,
                      .running_applications = running == view.applications_by_state.end() ? 0 : running->second,
                      .allocations = view.allocation_count});
}

std::vector<History::Sample> History::samples() const {
  const std::lock_guard lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

}  // namespace alicorn::api
