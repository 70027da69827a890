#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.h"

namespace alicorn {

// The time of day, never running backwards. When the system's clock is set back, this one keeps its pace rather than
// standing still, which would stall every deadline. For one thread.
class WallClock {
 public:
  Instant now() {
    const Instant system = std::chrono::system_clock::now();
    return reconcile(system, std::chrono::steady_clock::now().time_since_epoch());
  }

  Instant operator()() { return now(); }

  Instant reconcile(Instant system, Duration uptime) {
    boot_ = std::max(boot_, system - uptime);
    return boot_ + uptime;
  }

 private:
  Instant boot_ = Instant::min();
};

}  // namespace alicorn
