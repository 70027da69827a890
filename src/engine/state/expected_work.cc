#include "engine/state/expected_work.h"

#include <algorithm>
#include <utility>

#include "engine/state/pod_times.h"

namespace alicorn::engine {
namespace {

// A refresh visits every application, so with many it is paced to about a hundredth of a core.
constexpr std::int64_t kApplicationsWithoutPause = 1000;
constexpr Duration kPausePerApplication = std::chrono::microseconds(50);

double share_of_cluster(const Application& application, const Resources& capacity) {
  Resources size = application.gang ? application.gang->total : application.pending;
  if (!application.gang) size += application.used;
  if (application.pod_group) size.raise_to(application.pod_group->min_resources);
  double largest = 0;
  for (const auto& [resource, amount] : size) {
    largest =
        std::max(largest, static_cast<double>(amount) / static_cast<double>(std::max<Total>(capacity[resource], 1)));
  }
  return largest;
}

}  // namespace

void ExpectedWork::update(Application& application, Instant now) {
  if (application.pending.empty()) application.waiting_since = kNever;
  application.has_waited_long = false;
  application.expected_work = 0;
  if (application.waiting_since == kNever || !application.queue->properties.smallest_first) return;

  const Instant long_wait_at = application.waiting_since + kLongWait;
  application.has_waited_long = long_wait_at <= now;
  if (application.has_waited_long) return;
  next_long_wait_ = std::min(next_long_wait_, long_wait_at);
  const PodSpec& first = *application.originator;
  const auto& limits = application.pending_limits;
  const Duration longest_limit = limits.empty() ? kNoLimit : limits.rbegin()->first;
  const Duration run = expected_run_of(first, longest_limit, application.user.name, run_times_).value_or(kAssumedRun);
  application.expected_work =
      share_of_cluster(application, queues_.root().max) * std::chrono::duration<double>(run).count();
}

bool ExpectedWork::refresh(Instant now) {
  if (next_refresh() > now) return false;
  is_outdated_ = false;
  guesses_as_of_ = run_times_.changes();
  next_long_wait_ = kNever;

  bool any_moved = false;
  std::int64_t visited = 0;
  for (const Queue* queue : queues_.all()) {
    for (Application* application : queue->applications) {
      ++visited;
      const std::pair before(application->has_waited_long, application->expected_work);
      update(*application, now);
      if (before == std::pair(application->has_waited_long, application->expected_work)) continue;
      listener_.application_changed(*application);
      any_moved = true;
    }
  }
  not_before_ = visited > kApplicationsWithoutPause ? now + (visited * kPausePerApplication) : now;
  return any_moved;
}

Instant ExpectedWork::next_refresh() const {
  if (!queues_.has_had_smallest_first()) return kNever;
  const bool has_changed = is_outdated_ || guesses_as_of_ != run_times_.changes();
  return has_changed ? not_before_ : std::max(next_long_wait_, not_before_);
}

}  // namespace alicorn::engine
