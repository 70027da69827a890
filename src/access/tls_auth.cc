#include "access/tls_auth.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <random>
#include <utility>

#include "access/rights.h"
#include "api/permissions/guarded_router.h"
#include "http/text.h"

namespace alicorn::access {
namespace {

constexpr const char* kReplicas = "replicas";
constexpr const char* kFrontProxy = "front proxy";
constexpr std::string_view kUnrestricted = "*";

// A reconciliation is three small reads. Watches would need wider permissions.
constexpr Duration kReconcileInterval = std::chrono::seconds(10);
constexpr Duration kReconcileRetry = std::chrono::seconds(1);

Principal principal_of(std::optional<Identity> identity) {
  return identity ? Principal(*std::move(identity)) : Anonymous();
}

Principal principal_from_replica(std::string_view header) {
  if (header == kUnrestricted) return Unrestricted();
  std::string json;
  absl::Base64Unescape({header.data(), header.size()}, &json);
  return principal_of(identity_from_json(json));
}

std::string_view bearer_token_of(const http::Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = request.header("Authorization");
  return http::equal_ignoring_case(header.substr(0, kScheme.size()), kScheme) ? header.substr(kScheme.size()) : "";
}

}  // namespace

std::string principal_header_of(const Principal& principal) {
  if (const auto* identity = std::get_if<Identity>(&principal)) return absl::Base64Escape(to_json(*identity));
  return std::string(std::holds_alternative<Unrestricted>(principal) ? kUnrestricted : "");
}

TlsAuth::TlsAuth(const kube::ClusterAccess& cluster, std::string namespace_name)
    : namespace_name_(std::move(namespace_name)),
      transport_(kube::make_curl_transport(cluster.endpoint)),
      loop_(*transport_, std::random_device()()),
      client_(loop_, cluster.identity,
              [](const std::string& why) { spdlog::warn("Keeping the last credentials: {}", why); }) {}

TlsAuth::~TlsAuth() {
  stop();
  loop_.stop();
}

void TlsAuth::start_reconciling_certificates(http::Server& server) {
  reconciler_thread_ = std::jthread([this, &server] { run_reconciler(server); });
}

void TlsAuth::stop() {
  stop_.request_stop();
  if (reconciler_thread_.joinable()) reconciler_thread_.join();
}

void TlsAuth::run_reconciler(http::Server& server) {
  const kube::ObjectStore store(client_, stop_.get_token());
  TlsReconciler reconciler(namespace_name_, [&](const TlsTrust& trust) { return install(server, trust); });
  std::mutex mutex;
  std::condition_variable_any never;
  for (std::string last_problem; !stop_.stop_requested();) {
    const TlsReconciler::Outcome outcome = reconciler.run(store);
    const bool conflict = !outcome && outcome.error().kind == kube::SyncError::Kind::Conflict;
    const std::string problem = outcome || conflict || stop_.stop_requested() ? "" : outcome.error().message;
    if (std::exchange(last_problem, problem) != problem && !problem.empty()) {
      spdlog::warn("{} Until then the TLS port may turn callers away. Scheduling goes on.", problem);
    }
    if (outcome || (outcome.error().kind == kube::SyncError::Kind::Permanent && !outcome.error().unanswered))
      settled_ = true;
    std::unique_lock lock(mutex);
    never.wait_for(lock, stop_.get_token(), settled_ && !conflict ? kReconcileInterval : kReconcileRetry,
                   [] { return false; });
  }
}

TlsReconciler::Outcome TlsAuth::install(http::Server& server, const TlsTrust& trust) {
  http::ClientAuthorities authorities = {{kReplicas, trust.own_authorities}};
  if (!trust.front_proxy.authorities.empty()) authorities[kFrontProxy] = trust.front_proxy.authorities;
  trust_ = std::make_shared<const TlsTrust>(trust);
  const auto shown = server.set_certificate(trust.identity, authorities);
  if (shown) return {};
  return std::unexpected(
      kube::SyncError{.message = fmt::format(
                          "TLS refuses the certificates: {}. Empty the Secret alicorn-api-authorities to get new ones.",
                          shown.error().message())});
}

bool TlsAuth::is_from_replica(const http::Request& request) {
  return request.certificate && request.certificate->authority == kReplicas;
}

bool TlsAuth::is_from_front_proxy(const http::Request& request) const {
  if (!request.certificate || request.certificate->authority != kFrontProxy) return false;
  const std::shared_ptr<const TlsTrust> now = trust();
  const std::vector<std::string>& names = now->front_proxy.allowed_names;
  return names.empty() || std::ranges::find(names, request.certificate->common_name) != names.end();
}

std::expected<Principal, http::Response> TlsAuth::authenticate(const http::Request& request) {
  if (is_from_replica(request)) return principal_from_replica(request.header(kPrincipalHeader));
  if (is_from_front_proxy(request)) {
    return principal_of(identity_from_front_proxy(request, trust()->front_proxy.vouches_for_uid));
  }
  const std::string_view token = bearer_token_of(request);
  if (token.empty()) return Anonymous();
  auto owner = owner_of_token(reviewer_, token, request.peer);
  if (!owner) return std::unexpected(owner.error());
  if (!*owner) return std::unexpected(api::unauthorized_response("The API server does not accept the token."));
  return **std::move(owner);
}

std::expected<api::Viewer, http::Response> TlsAuth::authorize(const Identity& identity) {
  return viewer_for(reviewer_, identity);
}

}  // namespace alicorn::access
