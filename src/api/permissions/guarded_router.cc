#include "api/permissions/guarded_router.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "api/error_response.h"
#include "api/permissions/route_table.h"
#include "http/text.h"

namespace alicorn::api {
namespace {

std::optional<Needs> needs_of(const GuardedRouter::Route& route) {
  const auto rule = std::ranges::find_if(route_table(), [&](const RouteRule& each) {
    return each.method == route.method && each.pattern == route.pattern;
  });
  return rule != route_table().end() ? std::optional(rule->needs) : std::nullopt;
}

std::optional<std::string> why_forbidden(std::optional<Needs> needs, const Viewer& viewer) {
  if (!needs) return "This route is closed, since the table of permissions does not list it.";
  if (*needs == Needs::Nothing || viewer.is_administrator()) return std::nullopt;
  if (viewer.kind != Viewer::Kind::Tenant) {
    return fmt::format("{} may not use the scheduler's API. That takes the ClusterRole alicorn-tenant.", viewer.user);
  }
  if (*needs == Needs::Administrator) {
    return fmt::format("This is for administrators, and {} is not one. That takes the ClusterRole alicorn-admin.",
                       viewer.user);
  }
  if (*needs == Needs::NodeLister && !viewer.lists_nodes) {
    return fmt::format("{} may not list nodes. Ask an administrator for that right.", viewer.user);
  }
  return std::nullopt;
}

}  // namespace

void GuardedRouter::add(Route route) {
  route.handler = [needs = needs_of(route), handler = std::move(route.handler)](const http::Call& call,
                                                                                const Viewer& viewer) {
    const std::optional<std::string> why = why_forbidden(needs, viewer);
    return why ? error_response(http::Status::Forbidden, *why) : handler(call, viewer);
  };
  router_.add(std::move(route));
}

http::Response GuardedRouter::operator()(const http::Request& request, const Viewer& viewer) const {
  if (viewer.kind == Viewer::Kind::Anonymous && !needs_nothing(request)) {
    return unauthorized_response("Without an identity, only the probes and /ws/v1/metrics answer.");
  }
  return router_(request, viewer);
}

bool needs_nothing(const http::Request& request) {
  return std::ranges::any_of(route_table(), [&](const RouteRule& rule) {
    return rule.needs == Needs::Nothing && rule.method == request.method &&
           http::has_path(request.target, rule.pattern);
  });
}

http::Response unauthorized_response(std::string_view cause) {
  http::Response response = error_response(
      http::Status::Unauthorized,
      fmt::format("{} With a kubeconfig, run `alicorn ui` or another command without --server, or use kubectl "
                  "port-forward. A program sends its service account's token to https://alicorn-api.NAMESPACE.svc. To "
                  "open this port to everybody, set alicorn.rest.anonymous to true.",
                  cause));
  response.headers.emplace_back("WWW-Authenticate", R"(Bearer realm="alicorn")");
  return response;
}

}  // namespace alicorn::api
