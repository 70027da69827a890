#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"

namespace alicorn::api {

inline double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

// A histogram of durations. Unlike prometheus-cpp's, it takes no lock for each observation.
class Histogram {
 public:
  // `bounds` are the buckets' upper ends in seconds, in rising order. They must outlive the histogram.
  explicit Histogram(std::span<const double> bounds) : bounds_(bounds), counts_(bounds.size() + 1) {}

  // A duration between two machines' clocks may be negative, and then counts as zero.
  void observe(Duration duration) {
    const double seconds = seconds_in(std::max(duration, Duration::zero()));
    ++counts_[std::ranges::lower_bound(bounds_, seconds) - bounds_.begin()];
    sum_ += seconds;
  }

  std::span<const double> bounds() const { return bounds_; }
  // The counts are not cumulative. The last one counts the durations above every bound.
  std::span<const std::uint64_t> counts() const { return counts_; }
  double sum() const { return sum_; }

 private:
  std::span<const double> bounds_;
  std::vector<std::uint64_t> counts_;
  double sum_ = 0;
};

}  // namespace alicorn::api
