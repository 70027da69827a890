#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "access/principal.h"
#include "access/tls_auth.h"
#include "api/permissions/guarded_router.h"
#include "daemon/failover/replica_status.h"
#include "http/caller.h"
#include "http/message.h"

namespace alicorn {

// Takes a request from any port: finds out who asks, and then passes it to the leader or to a route. Thread-safe.
class RequestHandler {
 public:
  // `tls_auth` is null if there is no TLS port.
  RequestHandler(api::GuardedRouter routes, std::shared_ptr<const failover::ReplicaStatus> replica_status,
                 access::TlsAuth* tls_auth)
      : routes_(std::move(routes)), replica_status_(std::move(replica_status)), tls_auth_(tls_auth) {}

  // Other plain ports then behave like the port of YuniKorn's web UI, which has no /debug/.
  void serve_debug_only_on(std::uint16_t port) { debug_port_ = port; }

  // These three functions run on the server's I/O thread, and never block.
  static void strip_api_prefix(http::Request& request);
  http::Caller caller_of(const http::Request& request) const;
  std::optional<http::Response> answer_at_once(const http::Request& request) const;

  http::Response answer(const http::Request& request) const;

 private:
  std::expected<http::Response, http::Response> answer_for_principal(const http::Request& request, bool is_open) const;
  http::Response answer_here(const http::Request& request, const api::Viewer& viewer) const;
  std::optional<http::Response> ask_leader(const http::Request& request, const access::Principal& principal) const;

  api::GuardedRouter routes_;
  std::shared_ptr<const failover::ReplicaStatus> replica_status_;
  access::TlsAuth* tls_auth_;
  std::atomic<std::uint16_t> debug_port_ = 0;  // 0 serves /debug/ on every port.
};

}  // namespace alicorn
