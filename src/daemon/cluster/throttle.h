#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "base/time.h"
#include "kube/backoff.h"
#include "kube/transport.h"

namespace alicorn::cluster {

struct RateLimit {
  int per_second = 1;
  int burst = 1;
};

// Decides when the next request may start. The window of requests in flight halves when the server pushes back, and
// doubles again every few quiet seconds. It grows with time rather than with answers, because finding the server's
// limit costs a pause of a second or more. A rate limit applies on top, if there is one.
class Throttle {
 public:
  Throttle(std::size_t widest, std::optional<RateLimit> limit);

  std::size_t window() const { return static_cast<std::size_t>(window_); }
  // Returns the earliest start of a request that has a place in the window.
  kube::Moment next_start() const;

  void started(kube::Moment now);
  void answered(kube::Moment now);
  void pushed_back(kube::Moment now, Duration retry_after, double jitter);

 private:
  static constexpr Duration kLastPauseStep = std::chrono::seconds(8);
  static constexpr std::chrono::duration<double> kDoublingTime = std::chrono::seconds(4);

  double widest_;
  double window_;
  double window_after_pause_;

  kube::Backoff backoff_{kLastPauseStep};
  kube::Moment paused_until_;

  // A token bucket, kept as the moment at which it will be full again.
  Duration per_token_{};
  Duration burst_allowance_{};
  kube::Moment bucket_full_at_;
};

}  // namespace alicorn::cluster
