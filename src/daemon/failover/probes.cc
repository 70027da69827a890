#include "daemon/failover/probes.h"

#include <fmt/core.h>

#include <chrono>

namespace alicorn::failover {

// An API server that is down is no reason to fail: a restart would not bring it back.
http::Response liveness(const Liveness& threads) {
  const auto stall = threads.stall();
  if (!stall) return http::text_response(http::Status::Ok, "ok");
  return http::text_response(http::Status::Unavailable,
                             fmt::format("The {} thread has been stuck for {}.", stall->thread,
                                         format_duration(std::chrono::floor<std::chrono::seconds>(stall->lasted))));
}

http::Response readiness(const RoleState& role_state) {
  if (!role_state.synced) return http::text_response(http::Status::Unavailable, "The cluster has not been listed yet.");
  return http::text_response(http::Status::Ok, fmt::format("ok: {}", name_of(role_state.role)));
}

}  // namespace alicorn::failover
