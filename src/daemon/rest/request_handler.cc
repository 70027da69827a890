#include "daemon/rest/request_handler.h"

#include <fmt/core.h>

#include <string>
#include <variant>

#include "access/aggregated_api.h"
#include "api/error_response.h"
#include "daemon/failover/forward.h"
#include "daemon/failover/probes.h"
#include "http/text.h"

namespace alicorn {
namespace {

bool is_under_debug(const http::Request& request) {
  return http::percent_decode(request.path(), http::Plus::IsItself).value_or("").starts_with("/debug/");
}

}  // namespace

// A standby has already stripped and checked the target that it forwards, so the leader must not change it again.
void RequestHandler::strip_api_prefix(http::Request& request) {
  if (!request.over_tls || access::TlsAuth::is_from_replica(request)) return;
  if (request.target.starts_with(std::string(access::kProxyPath) + '/'))
    request.target.erase(0, access::kProxyPath.size());
}

// All users of the APIService come from the API server's address, and one tenant must not use up that address's share.
http::Caller RequestHandler::caller_of(const http::Request& request) const {
  constexpr std::size_t kLongestOrigin = 64;
  const std::string_view forwarded_for = request.header(failover::kForwardedHeader);
  if (access::TlsAuth::is_from_replica(request)) return {std::string(forwarded_for)};
  if (request.over_tls && tls_auth_->is_from_front_proxy(request)) {
    return {http::percent_encode_segment(access::tenant_of(request.header("X-Remote-User")))};
  }
  return {request.peer, std::string(forwarded_for.substr(0, kLongestOrigin))};
}

std::optional<http::Response> RequestHandler::answer_at_once(const http::Request& request) const {
  if (request.path() == "/healthz") return failover::liveness(replica_status_->liveness());
  if (request.path() == access::kDiscoveryPath) return access::discovery_response();
  if (request.certificate && access::is_optional_discovery(request.path())) {
    return http::text_response(http::Status::NotFound, "404 page not found");
  }
  const failover::RoleState role_state = replica_status_->role_state();
  if (request.path() == "/readyz") {
    // Readiness waits for the certificate, or a rollout would end the last replica that the APIService can reach.
    if (!role_state.synced || tls_auth_ == nullptr || tls_auth_->is_settled()) return failover::readiness(role_state);
    return http::text_response(http::Status::Unavailable, "The TLS port has no certificate yet.");
  }
  // Two standbys that take each other for the leader must not wait for each other's handlers.
  if (role_state.has_leader() && !request.header(failover::kForwardedHeader).empty()) {
    return http::text_response(http::Status::Unavailable, "The leader has just changed. Try again shortly.");
  }
  return std::nullopt;
}

http::Response RequestHandler::answer(const http::Request& request) const {
  if (!request.over_tls && debug_port_ != 0 && request.local.port != debug_port_ && is_under_debug(request)) {
    return http::text_response(http::Status::NotFound, "404 page not found");
  }
  const bool is_open = !request.over_tls && replica_status_->anonymous_rest();
  auto answered = answer_for_principal(request, is_open);
  // Metrics matter most while the API server is down, and then no token can be checked.
  const bool is_unchecked = !answered && answered.error().status >= http::Status::TooManyRequests;
  if (is_unchecked && api::needs_nothing(request)) answered = routes_(request, {});

  http::Response response = answered ? *std::move(answered) : std::move(answered).error();
  const bool is_for_replica = access::TlsAuth::is_from_replica(request);  // A standby filters for its own port.
  if (!is_open && !is_for_replica) {
    std::erase_if(response.headers, [](const auto& header) { return header.first.starts_with("Access-Control-"); });
  }
  return response;
}

// The error is a refusal from before any route has run.
std::expected<http::Response, http::Response> RequestHandler::answer_for_principal(const http::Request& request,
                                                                                   bool is_open) const {
  const auto principal =
      request.over_tls ? tls_auth_->authenticate(request) : access::principal_on_plain_port(request, is_open);
  if (!principal) return std::unexpected(principal.error());
  if (std::holds_alternative<access::Anonymous>(*principal)) return routes_(request, {});
  if (auto relayed = ask_leader(request, *principal)) return *std::move(relayed);
  const auto* identity = std::get_if<access::Identity>(&*principal);
  if (identity == nullptr) return answer_here(request, api::Viewer::unrestricted());
  const auto viewer = tls_auth_->authorize(*identity);
  if (!viewer) return std::unexpected(viewer.error());
  return answer_here(request, *viewer);
}

// The warning has the form that the API server's own have, which Kubernetes clients print.
http::Response RequestHandler::answer_here(const http::Request& request, const api::Viewer& viewer) const {
  http::Response response = routes_(request, viewer);
  if (const auto outage = replica_status_->outage()) {
    response.headers.emplace_back(
        "Warning", fmt::format(R"(299 - "{} This answer may be out of date or incomplete.")", outage->summary()));
  }
  return response;
}

// Returns nullopt if this replica should answer the request itself.
std::optional<http::Response> RequestHandler::ask_leader(const http::Request& request,
                                                         const access::Principal& principal) const {
  if (api::needs_nothing(request)) return std::nullopt;
  const kube::ReplicaAddresses leader = replica_status_->role_state().leader;
  const auto trust = tls_auth_ != nullptr && !leader.tls.empty() ? tls_auth_->trust() : nullptr;
  // On its plain port the leader would not learn the identity, and might show everything.
  if (!trust && !std::holds_alternative<access::Unrestricted>(principal)) return std::nullopt;
  const auto address = http::parse_listen_address(trust ? leader.tls : leader.plain);
  if (!address) return std::nullopt;

  http::Headers headers = {{failover::kForwardedHeader, caller_of(request).address}};
  if (trust) headers.emplace_back(access::kPrincipalHeader, access::principal_header_of(principal));
  const auto still_leads = [replica_status = replica_status_, leader] {
    return replica_status->role_state().leader == leader;
  };
  http::Response response = failover::forward(request, std::move(headers), {*address, trust, still_leads});
  if (response.status != http::Status::Unauthorized) return response;
  return api::error_response(
      http::Status::Unavailable,
      "This replica stands by, and the leader does not know it. Give every replica --tls-listen.");
}

}  // namespace alicorn
