#pragma once

#include <functional>
#include <memory>

#include "base/time.h"
#include "daemon/logging.h"
#include "daemon/wall_clock.h"
#include "kube/client.h"
#include "kube/event_loop.h"

namespace alicorn::cluster {

// Notices when the system's clock has jumped, and asks the API server which time is right. The engine compares its time
// with the server's stamps on pods, so a jump that the server did not make would skip or stretch every delay.
class ClockCheck {
 public:
  // `on_jump` should advance the clock by the given amount, which may be negative. It is called again until it has.
  ClockCheck(kube::Client& client, const WallClock& clock, std::function<void(Duration)> on_jump);

 private:
  void check_in(Duration delay);
  void on_server_time(const kube::Response& response);

  kube::Client& client_;
  const WallClock& clock_;
  std::function<void(Duration)> on_jump_;
  bool warned_ = false;
  kube::Timer timer_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.scheduler");
};

}  // namespace alicorn::cluster
