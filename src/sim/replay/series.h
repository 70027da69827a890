#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include "base/resources.h"
#include "base/time.h"

namespace alicorn::sim {

// A quantity over a whole run, in the resource's own units.
struct Series {
  Duration step{};
  std::vector<double> means;  // One mean for each step. The last step ends with the run, so it may be shorter.
  double peak = 0;            // The highest value that lasted for any time.
  double integral = 0;        // Units times seconds.
};

// Follows a quantity from time 0. Its memory is bounded: whenever the steps run out, they are joined in pairs.
class Gauge {
 public:
  static constexpr std::size_t kMostSteps = 256;

  // `now` must not be earlier than in the last call.
  void add(Total amount, Duration now);
  Total value() const { return value_; }

  // All gauges that finish at the same time have the same steps.
  Series finish(Duration end);

 private:
  void advance_to(Duration now);

  Total value_ = 0;
  Duration since_{};
  double peak_ = 0;
  Duration step_ = std::chrono::seconds(1);
  std::vector<double> integrals_;
};

inline double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

}  // namespace alicorn::sim
