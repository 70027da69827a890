#include "sim/replay/series.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace alicorn::sim {
namespace {

std::size_t steps_until(Duration end, Duration step) { return (end + step - Duration(1)) / step; }

}  // namespace

void Gauge::add(Total amount, Duration now) {
  advance_to(now);
  value_ += amount;
}

Series Gauge::finish(Duration end) {
  advance_to(end);
  Series series = {.step = step_, .means = std::move(integrals_), .peak = peak_};
  series.means.resize(steps_until(end, step_));
  Duration left = end;
  for (double& integral : series.means) {
    series.integral += integral;
    integral /= seconds_in(std::min(step_, left));
    left -= step_;
  }
  return series;
}

void Gauge::advance_to(Duration now) {
  for (; steps_until(now, step_) > kMostSteps; step_ *= 2) {
    for (std::size_t i = 1; i < integrals_.size(); ++i) integrals_[i / 2] += std::exchange(integrals_[i], 0);
    integrals_.resize((integrals_.size() + 1) / 2);
  }
  Duration from = std::exchange(since_, now);
  if (value_ == 0 || from == now) return;

  const auto value = static_cast<double>(value_);
  peak_ = std::max(peak_, value);
  integrals_.resize(steps_until(now, step_));
  for (std::int64_t i = from / step_; from < now; ++i) {
    const Duration to = std::min(now, (i + 1) * step_);
    integrals_[i] += value * seconds_in(to - from);
    from = to;
  }
}

}  // namespace alicorn::sim
