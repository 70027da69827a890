#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>

#include "daemon/engine_loop.h"
#include "daemon/failover/replica_status.h"
#include "http/server.h"
#include "kube/access.h"

namespace alicorn {

class RequestHandler;
namespace access {
class TlsAuth;
}

// Serves the web UI, the REST API and the probes until it is destroyed, which must be before the loop is. Until the
// engine has a configuration, routes that need one answer 503.
class RestServer {
 public:
  // Each address is as its flag gives it: "127.0.0.1:9080", "[::1]:9080", or ":9080" for all interfaces.
  struct TlsPort {
    std::string listen;
    kube::ClusterAccess cluster;
    std::string namespace_name;
  };
  struct Ports {
    std::string listen;
    std::optional<std::string> web_listen;  // Serves the same routes, without /debug/.
    std::optional<TlsPort> tls;
  };

  // An error names the cause and the fix. The loop is added to the liveness check of `replica_status`.
  static std::expected<std::unique_ptr<RestServer>, std::string> start(
      const Ports& ports, EngineLoop& loop,
      const std::shared_ptr<failover::ReplicaStatus>& replica_status = std::make_shared<failover::ReplicaStatus>());
  ~RestServer();

  http::ListenAddress address() const { return server_->address(); }
  std::string url() const { return server_->url(); }
  const std::optional<http::ListenAddress>& tls_address() const { return tls_address_; }

 private:
  RestServer();
  std::expected<void, std::string> open(const Ports& ports);

  std::unique_ptr<access::TlsAuth> tls_auth_;  // Null without a TLS port.
  std::unique_ptr<RequestHandler> handler_;
  std::unique_ptr<http::Server> server_;
  std::optional<http::ListenAddress> tls_address_;
};

}  // namespace alicorn
