#include "engine/planning/search_pacer.h"

#include <algorithm>
#include <chrono>

namespace alicorn::engine {
namespace {

constexpr Duration kPausePerVisit = std::chrono::microseconds(2);
constexpr Duration kQueueCredit = std::chrono::seconds(1);
// However many queues pay, one search costs no longer a pause than this, or else than its own cost.
constexpr Duration kHighestPrice = std::chrono::seconds(30);
// A class that keeps failing doubles its own pause, which leaves time for the others of its queue.
constexpr Duration kLongestOwnPause = std::chrono::seconds(15);

}  // namespace

bool SearchPacer::run(const Queue& leaf, PacedSearch& last, std::uint64_t version, Wait& wait,
                      absl::FunctionRef<bool()> search, std::uint64_t free_visits) {
  if (last.version == version) return false;
  if (const Instant end = end_of_pause(leaf, last); state_.now() < end) {
    wait.retry_at(end);
    return false;
  }

  const WorkBudget free_work(work_, free_visits);
  const bool has_found = search();
  const Duration cost =
      free_work.is_spent() ? kPausePerVisit * static_cast<Duration::rep>(free_work.used()) : Duration();
  if (free_work.is_spent() && (!has_found || terms_.charges_success)) charge(leaf, cost);
  if (has_found) return true;
  last = {.version = version,
          .pause = free_work.is_spent() ? std::min(std::max(cost, 2 * last.pause), kLongestOwnPause) : Duration()};
  last.not_before = state_.now() + last.pause;
  return false;
}

// A queue that has run out of credit waits for half of it, or all of its classes would be retried after each search.
Instant SearchPacer::end_of_pause(const Queue& leaf, const PacedSearch& last) const {
  const auto paid = paid_until_.empty() ? paid_until_.end() : paid_until_.find(leaf.path);
  const bool has_credit = paid == paid_until_.end() || paid->second - kQueueCredit <= state_.now();
  return has_credit ? last.not_before : std::max(last.not_before, paid->second - (kQueueCredit / 2));
}

void SearchPacer::charge(const Queue& leaf, Duration cost) {
  const Instant now = state_.now();
  if (now >= counted_at_ + kQueueCredit) {
    absl::erase_if(paid_until_, [this](const auto& entry) { return entry.second <= counted_at_; });
    counted_at_ = now;
  }
  Instant& paid_until = paid_until_[leaf.path];
  const Duration price =
      std::max(cost, std::min(cost * std::ssize(paid_until_) / terms_.queues_at_full_rate, kHighestPrice));
  paid_until = std::max(paid_until, now) + price;
}

}  // namespace alicorn::engine
