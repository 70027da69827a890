#include "api/history.h"

#include <algorithm>
#include <iterator>

#include "model/view.h"

namespace alicorn::api {

History::Sample History::sample_of(Instant at, const ClusterView& view) {
  const auto running = view.applications_by_state.find(ApplicationState::Running);
  return {.at = at,
          .synced = view.synced,
          .running_applications = running == view.applications_by_state.end() ? 0 : running->second,
          .allocations = view.allocation_count,
          .waiting_pods = view.queues.empty() ? 0 : view.queues.front().waiting_pods};
}

void History::add(Instant at, const ClusterView& view) {
  const std::scoped_lock lock(mutex_);
  while (!samples_.empty() && samples_.back().at > at) samples_.pop_back();  // The clock has been set back.
  std::erase_if(early_samples_, [at](const Sample& sample) { return sample.at >= at; });
  if (samples_.size() == kCapacity) {
    samples_.pop_front();
    early_samples_.clear();
  }
  samples_.push_back(sample_of(at, view));
}

std::vector<History::Sample> History::samples() const {
  const std::scoped_lock lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

bool History::wants_early_sample(Instant now) const {
  const std::scoped_lock lock(mutex_);
  return samples_.empty() && now >= next_early_sample_;
}

void History::add_early(Instant at, const ClusterView& view) {
  if (!view.synced) return;
  const std::scoped_lock lock(mutex_);
  next_early_sample_ = at + kEarlyPeriod;
  early_samples_.push_back(sample_of(at, view));
}

std::vector<History::Sample> History::chart_samples() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Sample> all = early_samples_;
  std::ranges::copy_if(samples_, std::back_inserter(all), &Sample::synced);
  return all;
}

}  // namespace alicorn::api
