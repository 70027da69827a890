#pragma once

#include <array>
#include <chrono>
#include <utility>

#include "api/metrics/exposition.h"
#include "api/metrics/histogram.h"
#include "model/probe.h"

namespace alicorn::api {

// YuniKorn's histograms of the scheduler's own work.
struct Timings {
  static constexpr std::array kBounds = {0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0};

  Histogram steps{kBounds};
  Histogram orderings{kBounds};
  Histogram decisions{kBounds};
  Histogram searches{kBounds};
  Histogram fruitful_searches{kBounds};
  Histogram preemptions{kBounds};

  void expose(Exposition& out) const;
};

// Times the parts of an engine step. It belongs to one thread, so it costs no more than reading the clock.
class Stopwatch final : public Probe {
 public:
  void begin(Part part) override;
  void end(Part part, bool fruitful) override;
  void step_took(Duration duration) { timings_.steps.observe(duration); }

  const Timings& timings() const { return timings_; }

 private:
  std::array<std::chrono::steady_clock::time_point, std::to_underlying(Part::Preemption) + 1> began_;
  Timings timings_;
};

}  // namespace alicorn::api
