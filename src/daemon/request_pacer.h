#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.h"

namespace alicorn {

// Keeps one kind of request to about a tenth of a busy engine's time.
class RequestPacer {
 public:
  static constexpr int kPausePerCost = 9;
  // The pacer may fall this far behind with its pauses, so that the few requests of one page do not each wait for the
  // one before.
  static constexpr Duration kCredit = std::chrono::seconds(2);

  void stepped(Instant end) { last_step_ = end; }

  void served(Duration cost, Instant end) {
    last_cost_ = cost;
    pause_until_ = std::clamp(pause_until_, end, end + kCredit) + (kPausePerCost * last_cost_);
  }

  // Returns when the next requests may be served. A short lull, as between a bind and its answer, is not idleness: an
  // engine is idle once it has had nothing to do for as long as the last requests took.
  Instant due(bool has_work) const {
    return std::min(pause_until_ - kCredit, has_work ? kNever : last_step_ + last_cost_);
  }

 private:
  Instant last_step_;
  Duration last_cost_{};
  Instant pause_until_;
};

}  // namespace alicorn
