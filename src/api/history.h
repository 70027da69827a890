#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <mutex>
#include <vector>

#include "base/time.h"

namespace alicorn {
struct ClusterView;
}

namespace alicorn::api {

// A day's counts, for our web UI's charts and YuniKorn's. Thread-safe.
class History {
 public:
  static constexpr Duration kPeriod = std::chrono::minutes(1);
  static constexpr std::size_t kCapacity = 1440;

  struct Sample {
    Instant at;
    std::size_t running_applications = 0;
    std::size_t allocations = 0;
    std::size_t waiting_pods = 0;
  };

  static Sample sample_of(Instant at, const ClusterView& view);
  void add(Instant at, const ClusterView& view);
  // The oldest sample comes first.
  std::vector<Sample> samples() const;

 private:
  mutable std::mutex mutex_;
  std::deque<Sample> samples_;
};

}  // namespace alicorn::api
