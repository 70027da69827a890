#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "churn.h"
#include "daemon/engine_loop.h"
#include "daemon/forecaster.h"
#include "daemon/rest/rest_server.h"

namespace alicorn::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// The daemon's engine loop, forecaster and HTTP server, on a Churn in place of a cluster. Writes are answered on the
// engine's thread, so the engine never waits and every pause shows in its rate.
class LocalDaemon {
 public:
  explicit LocalDaemon(const ClusterSize& size);

  // Lists the cluster, and returns once the engine has admitted all of it.
  void start();

  Churn& churn() { return churn_; }
  const EngineLoop& loop() const { return loop_; }

  // Returns the size of the reply.
  std::int64_t fetch(const std::string& path) const;
  // Binds a second, while `activity` is repeated for at least `period`.
  double rate_during(Seconds period, const std::function<void()>& activity) const;

 private:
  Churn churn_;
  EngineLoop loop_{[this](const Effects& effects) { loop_.post(churn_.answer(effects)); }};
  Forecaster forecaster_{loop_};
  std::unique_ptr<RestServer> server_;
};

}  // namespace alicorn::bench
