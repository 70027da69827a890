#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <utility>

#include "base/time.h"
#include "kube/transport.h"

namespace alicorn::cluster {

// Lets one line of a kind through every ten seconds.
class LogLimiter {
 public:
  // Returns nullopt if this line must be suppressed, or else how many lines were suppressed since the last one.
  std::optional<std::size_t> admit(kube::Moment now) {
    if (now < quiet_until_) {
      ++suppressed_;
      return std::nullopt;
    }
    quiet_until_ = now + kInterval;
    return std::exchange(suppressed_, 0);
  }

 private:
  static constexpr Duration kInterval = std::chrono::seconds(10);

  kube::Moment quiet_until_;
  std::size_t suppressed_ = 0;
};

}  // namespace alicorn::cluster
