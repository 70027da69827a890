#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "base/time.h"

namespace alicorn::failover {

// Tracks whether every thread that scheduling needs still runs. Both the liveness probe and the Lease depend on it.
// Thread-safe.
class Liveness {
 public:
  // This is far longer than any step that is merely slow.
  static constexpr Duration kLongestStall = std::chrono::seconds(30);

  struct Stall {
    std::string thread;
    Duration lasted;
  };

  // `stuck_for` must never block. Passing null stops watching the thread.
  void watch(const std::string& thread, std::function<Duration()> stuck_for) {
    const std::scoped_lock lock(mutex_);
    threads_[thread] = std::move(stuck_for);
  }

  std::optional<Stall> stall() const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [thread, stuck_for] : threads_) {
      if (const Duration lasted = stuck_for ? stuck_for() : Duration(); lasted >= kLongestStall) {
        return Stall{thread, lasted};
      }
    }
    return std::nullopt;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::function<Duration()>> threads_;
};

}  // namespace alicorn::failover
