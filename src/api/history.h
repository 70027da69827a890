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
  static constexpr Duration kEarlyPeriod = std::chrono::seconds(2);

  struct Sample {
    Instant at;
    bool synced = false;  // Otherwise the counts are too low.
    std::size_t running_applications = 0;
    std::size_t allocations = 0;
    std::size_t waiting_pods = 0;
  };

  static Sample sample_of(Instant at, const ClusterView& view);
  void add(Instant at, const ClusterView& view);
  // The oldest sample comes first.
  std::vector<Sample> samples() const;

  // Early samples fill the time before the first regular one, so that a chart has something to draw from the start.
  bool wants_early_sample(Instant now) const;
  void add_early(Instant at, const ClusterView& view);
  // The early samples and the regular ones, without those from before the cluster was listed.
  std::vector<Sample> chart_samples() const;

 private:
  mutable std::mutex mutex_;
  std::deque<Sample> samples_;
  std::vector<Sample> early_samples_;
  Instant next_early_sample_;
};

}  // namespace alicorn::api
