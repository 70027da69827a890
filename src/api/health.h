#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "api/engine_access.h"
#include "api/health_checks.h"
#include "http/message.h"

namespace alicorn::api {

// Recounts only when asked, since that is slow, and reuses the result for health.checkInterval. Thread-safe.
class Health {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Health(EngineAccess engine) : engine_(std::move(engine)) {}

  http::Response answer(Time now);

 private:
  struct Result {
    Time at;
    Instant checked;  // The same moment, by the scheduler's clock.
    std::vector<HealthCheck> checks;
  };

  // The result is unset if nothing has been checked.
  http::Response response_with(const std::optional<Result>& result) const;
  std::optional<Result> latest();
  std::optional<Result> recount(Time now);

  EngineAccess engine_;
  std::mutex recounting_;
  std::mutex mutex_;
  std::optional<Result> latest_;
};

}  // namespace alicorn::api
