#include "engine/planning/search_pacer.h"

#include <algorithm>
#include <chrono>

namespace alicorn::engine {
namespace {

constexpr Duration kPausePerVisit = std::chrono::microseconds(2);
constexpr Duration kQueueCredit = std::chrono::seconds(1);
// A class that keeps failing doubles its own pause, which leaves time for the others of its queue.
constexpr Duration kLongestOwnPause = std::chrono::seconds(15);

}  // namespace

bool SearchPacer::run(const Queue& leaf, PacedSearch& last, std::uint64_t version, Wait& wait,
                      absl::FunctionRef<bool()> search, std::uint64_t free_visits) {
  if (last.version == version) return false;
  const Instant now = state_.now();
  const auto paid = paid_until_.empty() ? paid_until_.end() : paid_until_.find(leaf.path);
  const Instant paid_until = paid == paid_until_.end() ? now : std::max(paid->second, now);
  if (const Instant allowed_at = std::max(last.not_before, paid_until - kQueueCredit); now < allowed_at) {
    wait.retry_at(allowed_at);
    return false;
  }

  const WorkBudget free_work(work_, free_visits);
  if (search()) return true;
  if (!free_work.is_spent()) {
    last = {.version = version};
    return false;
  }
  const Duration cost = kPausePerVisit * static_cast<Duration::rep>(free_work.used());
  const Duration pause = std::min(std::max(cost, 2 * last.pause), kLongestOwnPause);
  last = {.version = version, .pause = pause, .not_before = now + pause};
  absl::erase_if(paid_until_, [now](const auto& entry) { return entry.second <= now; });
  paid_until_[leaf.path] = paid_until + cost;
  return false;
}

}  // namespace alicorn::engine
