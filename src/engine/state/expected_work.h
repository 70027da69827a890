#pragma once

#include <chrono>
#include <cstdint>

#include "engine/state/listeners.h"
#include "engine/state/queue_tree.h"
#include "engine/state/run_times.h"

namespace alicorn::engine {

// Keeps what the applications of a queue with `alicorn.order: smallest` are sorted by.
class ExpectedWork {
 public:
  // A job that has waited this long goes before all that have not, so that none starves.
  static constexpr Duration kLongWait = std::chrono::days(1);

  ExpectedWork(QueueTree& queues, const RunTimes& run_times, QueueListener& listener)
      : queues_(queues), run_times_(run_times), listener_(listener) {}

  // After a change to its pods, and before the listener hears of that.
  void update(Application& application, Instant now);
  // After a change to the queues or to the cluster's size.
  void make_due() { is_outdated_ = true; }
  // Follows new guesses and the passing of time. Returns whether any application has moved in the order.
  bool refresh(Instant now);
  Instant next_refresh() const;

 private:
  QueueTree& queues_;
  const RunTimes& run_times_;

  QueueListener& listener_;

  bool is_outdated_ = false;
  std::uint64_t guesses_as_of_ = 0;
  Instant next_long_wait_ = kNever;
  Instant not_before_;
};

}  // namespace alicorn::engine
