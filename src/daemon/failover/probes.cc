#include "daemon/failover/probes.h"

#include <fmt/core.h>

namespace alicorn::failover {

// An API server that is down is no reason to fail: a restart would not bring it back.
http::Response liveness(Duration engine_busy_for) {
  if (engine_busy_for < kLongestStep) return http::text_response(http::Status::Ok, "ok");
  return http::text_response(http::Status::Unavailable,
                             fmt::format("The engine has been stuck in one step for {}.",
                                         format_duration(std::chrono::floor<std::chrono::seconds>(engine_busy_for))));
}

http::Response readiness(const Duty& duty) {
  if (!duty.warm) return http::text_response(http::Status::Unavailable, "The cluster has not been listed yet.");
  return http::text_response(http::Status::Ok, fmt::format("ok: {}", name_of(duty.role)));
}

}  // namespace alicorn::failover
