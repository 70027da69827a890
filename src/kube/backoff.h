#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.h"

namespace alicorn::kube {

// Exponential backoff. Each pause lies between half its step and the whole, so that clients do not all retry at once.
class Backoff {
 public:
  static constexpr Duration kFirstStep = std::chrono::milliseconds(500);
  static constexpr Duration kLongestPause = std::chrono::seconds(30);

  explicit Backoff(Duration last_step = kLongestPause) : last_step_(last_step) {}

  // `jitter` is in [0, 1). The pause is at least what the server asked for, but never above kLongestPause.
  Duration next(double jitter, Duration retry_after = {}) {
    const Duration half = step_ / 2;
    step_ = std::min(step_ * 2, last_step_);
    return std::min(std::max(half, retry_after) + std::chrono::duration_cast<Duration>(half * jitter), kLongestPause);
  }

  void reset() { step_ = kFirstStep; }

 private:
  Duration last_step_;
  Duration step_ = kFirstStep;
};

}  // namespace alicorn::kube
