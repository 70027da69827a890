#pragma once

#include <algorithm>

#include "base/time.h"

namespace alicorn {

// Keeps one kind of request to a tenth of a busy engine's time.
class RequestPacer {
 public:
  static constexpr int kRestPerCost = 9;

  void stepped(Instant end) { last_step_ = end; }

  void served(Instant start, Instant end) {
    last_cost_ = end - start;
    paid_until_ = end + (kRestPerCost * last_cost_);
  }

  // When the next ones may be served. A short lull, as between a bind and its answer, is not idleness: an engine is
  // idle once it has had nothing to do for as long as the last requests took.
  Instant due(bool has_work) const { return has_work ? paid_until_ : std::min(paid_until_, last_step_ + last_cost_); }

 private:
  Instant last_step_;
  Duration last_cost_{};
  Instant paid_until_;
};

}  // namespace alicorn
