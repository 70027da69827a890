#pragma once

#include <atomic>
#include <expected>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "access/principal.h"
#include "access/reviewer.h"
#include "access/tls_reconciler.h"
#include "api/permissions/viewer.h"
#include "http/server.h"
#include "kube/access.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/transport.h"

namespace alicorn::access {

// The header in which a standby names the principal on whose behalf it calls the leader.
constexpr const char* kPrincipalHeader = "X-Alicorn-Principal";
std::string principal_header_of(const Principal& principal);

// Authenticates and authorizes callers on the TLS port. It has its own connection and threads, so that neither it nor
// scheduling ever waits for the other. Thread-safe.
class TlsAuth {
 public:
  TlsAuth(const kube::ClusterAccess& cluster, std::string namespace_name);
  ~TlsAuth();

  // Keeps the server's certificates current until stop().
  void start_reconciling_certificates(http::Server& server);
  // Ends every wait for the API server.
  void stop();

  // Whether the port either has a certificate, or has met an error that only an operator can fix.
  bool is_settled() const { return settled_; }
  // Returns null until the port has a certificate.
  std::shared_ptr<const TlsTrust> trust() const { return trust_; }

  // These two checks never block. A request from another replica is trusted to name its own principal.
  static bool is_from_replica(const http::Request& request);
  bool is_from_front_proxy(const http::Request& request) const;

  std::expected<Principal, http::Response> authenticate(const http::Request& request);
  std::expected<api::Viewer, http::Response> authorize(const Identity& identity);

 private:
  TlsReconciler::Outcome install(http::Server& server, const TlsTrust& trust);
  void run_reconciler(http::Server& server);

  const std::string namespace_name_;
  std::stop_source stop_;
  std::atomic<bool> settled_ = false;
  std::atomic<std::shared_ptr<const TlsTrust>> trust_;

  // Each of these members uses only those above it, and is therefore destroyed before them.
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop loop_;
  kube::Client client_;
  Reviewer reviewer_{client_, stop_.get_token()};
  std::jthread loop_thread_{[this] { loop_.run(); }};
  std::jthread reconciler_thread_;
};

}  // namespace alicorn::access
