#include "cli/client/scheduler.h"

#include <fmt/core.h>

#include <cstdio>

#include "access/aggregated_api.h"
#include "base/escape_controls.h"
#include "cli/client/service.h"
#include "kube/status.h"
#include "kube/url.h"

namespace alicorn::cli {
namespace {

// Whether the error is from one of the scheduler's routes, and not from the API server or some other program.
bool is_error_of_a_route(Json body) { return static_cast<bool>(body["status_code"]); }

std::string api_service_error(const Remote& api_server, const kube::Response& response) {
  if (is_connection_or_auth_failure(response)) return api_server_error(api_server, response);
  if (response.status == kube::status::kForbidden) {
    return "You may not use the scheduler's API. Ask an administrator to bind you to the ClusterRole alicorn-tenant.";
  }
  return fmt::format(
      "The API server cannot reach the scheduler: {}. An administrator sees why with `kubectl describe apiservice {}`.",
      kube::describe(response), access::kApiServiceName);
}

}  // namespace

OrError<Scheduler> Scheduler::find(const ClientOptions& options) {
  if (!options.server.empty()) return at_address(options.server);
  const auto api_server = find_api_server(options);
  if (!api_server) return std::unexpected(api_server.error() + " Or give the scheduler's address with --server URL.");
  return behind(*api_server, options.scheduler_namespace);
}

OrError<Scheduler> Scheduler::at_address(const std::string& url) {
  const auto parsed = kube::ServerUrl::parse(url.contains("://") ? url : "http://" + url);
  if (!parsed) return std::unexpected(fmt::format("\"{}\" is not a scheduler's URL. Give http://HOST:PORT.", url));
  return Scheduler(std::make_shared<Remote>(kube::ClusterAccess{.endpoint = {.server = parsed->text()}}),
                   AccessPath::Direct);
}

OrError<Scheduler> Scheduler::behind(const std::shared_ptr<Remote>& api_server, const std::string& namespace_name) {
  // The service proxy passes on no identity, so it works only with YuniKorn, or if alicorn.rest.anonymous is set.
  const bool is_named = !namespace_name.empty();
  if (is_named && api_server->get(service_proxy_path(namespace_name) + "/ws/v1/clusters").ok()) {
    return Scheduler(api_server, AccessPath::ServiceProxy, namespace_name);
  }
  if (api_server->get(std::string(access::kDiscoveryPath)).status != kube::status::kNotFound) {
    return Scheduler(api_server, AccessPath::ApiService);
  }
  const auto found = is_named ? namespace_name : find_service_namespace(*api_server);
  if (!found) return std::unexpected(found.error());
  return Scheduler(api_server, AccessPath::ServiceProxy, *found);
}

std::string Scheduler::address() const { return remote_->access().endpoint.server + prefix(); }

OrError<JsonDocument> Scheduler::get(const std::string& path, const kube::Query& query) const {
  return body_of(path, fetch(path, query));
}

OrError<JsonDocument> Scheduler::look_up(const std::string& path) const {
  const kube::Response response = fetch(path);
  if (response.status == kube::status::kNotFound && is_error_of_a_route(JsonDocument(response.body).root())) {
    return JsonDocument();
  }
  return body_of(path, response);
}

OrError<JsonDocument> Scheduler::get_if_served(const std::string& path, const kube::Query& query) const {
  const kube::Response response = fetch(path, query);
  const bool is_unknown = response.status == kube::status::kNotFound || response.status == kube::status::kBadRequest;
  return is_unknown && !is_aggregated() ? JsonDocument() : body_of(path, response);
}

OrError<void> Scheduler::stream(const std::string& path, const kube::Query& query, const Remote::Reader& reader) const {
  const kube::Response response = remote_->get(prefix() + path, query, reader);
  if (response.ok() || response.failure == kube::Failure::Broken) return {};
  return std::unexpected(error_of(path, response));
}

std::string Scheduler::prefix() const {
  if (access_path_ == AccessPath::ServiceProxy) return service_proxy_path(namespace_name_);
  return std::string(is_aggregated() ? access::kProxyPath : "");
}

kube::Response Scheduler::fetch(const std::string& path, const kube::Query& query) const {
  kube::Response response = remote_->get(prefix() + path, query);
  if (std::exchange(last_warning_, response.warning) != response.warning && !response.warning.empty()) {
    fmt::print(stderr, "Warning: {}\n", escape_controls(response.warning));
  }
  return response;
}

OrError<JsonDocument> Scheduler::body_of(const std::string& path, const kube::Response& response) const {
  if (response.ok()) {
    JsonDocument body(response.body);
    if (body.root()) return body;
  }
  return std::unexpected(error_of(path, response));
}

std::string Scheduler::error_of(const std::string& path, const kube::Response& response) const {
  const JsonDocument body(response.body);
  if (is_error_of_a_route(body.root())) {
    const bool names_its_fix = response.status == kube::status::kBadRequest ||
                               response.status == kube::status::kForbidden ||
                               body["message"].text().contains("Try again");
    if (names_its_fix) return body["message"].string();
    if (response.status == kube::status::kUnauthorized) {
      return fmt::format("The scheduler at {} does not know who you are. {}", address(),
                         access_path_ == AccessPath::Direct
                             ? "Leave out --server to ask with your kubeconfig, or use kubectl port-forward."
                             : "Have its APIService switched on, or use kubectl port-forward.");
    }
    const bool tracking_off = body["message"].text().contains("tracking is disabled");
    return fmt::format("The scheduler at {} answered {} with {}. {}", address(), path, kube::describe(response),
                       tracking_off ? "Set event.trackingEnabled to true in its ConfigMap."
                                    : "Try again, and see its log if this lasts.");
  }
  if (is_aggregated()) return api_service_error(*remote_, response);
  if (access_path_ == AccessPath::ServiceProxy &&
      (is_connection_or_auth_failure(response) || body["kind"].text() == "Status")) {
    return service_proxy_error(*remote_, namespace_name_, response);
  }
  if (response.failure != kube::Failure::None) {
    return fmt::format("Cannot reach the scheduler at {}: {}. Check that it runs, and that its REST API listens there.",
                       address(), response.failure_text);
  }
  return fmt::format("{} answered {} with {}. Check that this is {}.", address(), path,
                     response.ok() ? "something that is not JSON" : kube::describe(response),
                     path.starts_with("/ws/") ? "the scheduler's REST API, and that the URL ends before /ws/v1"
                                              : "Alicorn's REST API, of this version or a later one");
}

}  // namespace alicorn::cli
