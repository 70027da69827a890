#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.h"

namespace alicorn::engine {

// A pod was given a node and lost it again, since its bind was refused or its volumes failed. That may well happen the
// next time too, so for a long while it takes only room that is free: it neither preempts nor holds room.
class FailedStarts {
 public:
  static constexpr Duration kFirstPause = std::chrono::minutes(10);

  bool any() const { return pauses_ != 0; }
  int count() const { return count_; }
  Instant nominates_again_at() const { return nominates_again_at_; }

  // A failure within a pause starts that pause anew. One after it starts a pause of twice the length.
  void add(Instant now) {
    constexpr int kMostPauses = 10;
    ++count_;
    if (nominates_again_at_ <= now) pauses_ = std::min(pauses_ + 1, kMostPauses);
    nominates_again_at_ = now + kFirstPause * (1 << (pauses_ - 1));
  }

 private:
  Instant nominates_again_at_;
  int pauses_ = 0;
  int count_ = 0;
};

}  // namespace alicorn::engine
