#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>

#include "base/time.h"
#include "http/limits.h"

namespace alicorn::http {

// Detects whether a client keeps up with kLeastBytesPerSecond. Only the time that the server waits for it counts, and a
// fast start earns no more credit than the grace period.
class SlowClientDetector {
 public:
  using Clock = std::chrono::steady_clock;

  explicit SlowClientDetector(Duration grace) : grace_(grace) {}

  void reset() { behind_ = {}; }
  void begin(Clock::time_point now) { waiting_since_ = now; }

  void end(Clock::time_point now, std::size_t bytes) {
    const Duration earned = Duration(std::chrono::seconds(1)) / kLeastBytesPerSecond * bytes;
    behind_ = std::clamp(behind(now) - earned, Duration(), 2 * grace_);
    waiting_since_.reset();
  }

  bool is_slow(Clock::time_point now) const { return behind(now) > grace_; }

 private:
  Duration behind(Clock::time_point now) const { return behind_ + (now - waiting_since_.value_or(now)); }

  Duration grace_;
  Duration behind_{};
  std::optional<Clock::time_point> waiting_since_;
};

}  // namespace alicorn::http
