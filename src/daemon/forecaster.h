#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "daemon/engine_loop.h"

namespace alicorn {

// Keeps the engine's forecast up to date, on a thread of the lowest priority. It sleeps unless pods wait and something
// has changed. The loop must outlive it.
class Forecaster {
 public:
  static constexpr std::int64_t kMostWork = 200'000;  // This also bounds the memory of the second engine.
  static constexpr Duration kLongestRun = std::chrono::seconds(10);

  explicit Forecaster(EngineLoop& loop);

 private:
  using Clock = std::chrono::steady_clock;

  // Shared with the engine's thread, whose step may outlast the forecaster.
  struct Changes {
    std::mutex mutex;
    std::condition_variable_any noted;
    bool any = false;
  };

  void run(const std::stop_token& stop);
  // Returns when the forecast will be outdated even if nothing changes.
  Clock::time_point forecast(const std::stop_token& stop);

  EngineLoop& loop_;
  std::shared_ptr<Changes> changes_ = std::make_shared<Changes>();
  std::jthread thread_;
};

}  // namespace alicorn
