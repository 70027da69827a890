#pragma once

#include <atomic>
#include <expected>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "access/principal.h"
#include "access/reviewer.h"
#include "access/tls_upkeep.h"
#include "api/permissions/viewer.h"
#include "http/server.h"
#include "kube/access.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/transport.h"

namespace alicorn::access {

// In which a standby names the principal that it asks for.
constexpr const char* kPrincipalHeader = "X-Alicorn-Principal";
std::string principal_header_of(const Principal& principal);

// Says who calls on the TLS port, and what they may see. It has a connection and threads of its own, so that neither it
// nor scheduling ever waits for the other. For any thread.
class TlsGate {
 public:
  TlsGate(const kube::ClusterAccess& cluster, std::string namespace_name);
  ~TlsGate();

  // Keeps the server's certificates current until stop().
  void keep_certificates(http::Server& server);
  // Ends every wait for the API server.
  void stop();

  // The port is as ready as it gets without an operator.
  bool is_settled() const { return settled_; }
  // Null until there is a certificate.
  std::shared_ptr<const TlsTrust> trust() const { return trust_; }

  // These two never wait. The first says whether the client is a replica, whose word counts.
  static bool is_from_replica(const http::Request& request);
  bool is_from_front_proxy(const http::Request& request) const;

  std::expected<Principal, http::Response> authenticate(const http::Request& request);
  std::expected<api::Viewer, http::Response> authorize(const Identity& identity);

 private:
  TlsUpkeep::Outcome install(http::Server& server, const TlsTrust& trust);
  void run_upkeep(http::Server& server);

  const std::string namespace_name_;
  std::stop_source stop_;
  std::atomic<bool> settled_ = false;
  std::atomic<std::shared_ptr<const TlsTrust>> trust_;

  // Each of these uses only those above it, and so ends before them.
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop loop_;
  kube::Client client_;
  Reviewer reviewer_{client_, stop_.get_token()};
  std::jthread loop_thread_{[this] { loop_.run(); }};
  std::jthread upkeep_thread_;
};

}  // namespace alicorn::access
