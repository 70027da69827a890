#include "cli/client/service.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "cli/reports/style.h"
#include "json/document.h"
#include "kube/status.h"
#include "kube/url.h"

namespace alicorn::cli {
namespace {

constexpr std::string_view kServiceName = "yunikorn-service";
constexpr std::string_view kServicePort = "yunikorn-core";
constexpr auto kUsualNamespaces = std::to_array<std::string_view>({"yunikorn", "alicorn", "kube-system", "default"});
constexpr std::string_view kNameThePlace =
    "Name its namespace with --scheduler-namespace NS, or its address with --server URL.";

OrError<std::string> choose_among(const std::vector<Json>& services, const Remote& api_server) {
  std::vector<std::string> found;
  found.reserve(services.size());
  for (const Json service : services) found.push_back(service["metadata"]["namespace"].string());
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    return std::unexpected(fmt::format(
        "The cluster of {} has no Service {}. Choose another with --context NAME, or give the scheduler's address with "
        "--server URL.",
        api_server.access().origin, kServiceName));
  }
  // A tenant's Service of the same name must not get in the way of the real one.
  for (const std::string_view usual : kUsualNamespaces) {
    if (std::ranges::find(found, usual) != found.end()) return std::string(usual);
  }
  return std::unexpected(
      fmt::format("There is a Service {} in each of {}. {}", kServiceName, first_few(found), kNameThePlace));
}

// Looks for the Service on behalf of a user who may not list Services in all namespaces.
OrError<std::string> try_usual_namespaces(Remote& api_server) {
  std::vector<std::string> candidates(kUsualNamespaces.begin(), kUsualNamespaces.end());
  const std::string& own = api_server.access().namespace_name;
  if (std::ranges::find(candidates, own) == candidates.end()) candidates.push_back(own);

  bool forbidden = false;
  for (const std::string& candidate : candidates) {
    const kube::Response response = api_server.get(service_proxy_path(candidate) + "/ws/v1/clusters");
    if (response.status == kube::status::kForbidden) {
      forbidden = true;
    } else if (JsonDocument(response.body)["details"]["kind"].text() != "services") {
      return candidate;
    }
  }
  if (!forbidden) {
    return std::unexpected(fmt::format("The Service {} is in none of {}, and you may not list Services. {}",
                                       kServiceName, first_few(candidates), kNameThePlace));
  }
  return std::unexpected(
      fmt::format("You may not list Services, and in none of {} may you reach {} through the API server. Ask an "
                  "administrator for the right to get services/proxy in the scheduler's namespace. If you have it, "
                  "pass --scheduler-namespace NS.",
                  first_few(candidates), kServiceName));
}

}  // namespace

std::string service_proxy_path(const std::string& namespace_name) {
  return fmt::format("/api/v1/namespaces/{}/services/{}:{}/proxy", kube::percent_encode(namespace_name), kServiceName,
                     kServicePort);
}

OrError<std::string> find_service_namespace(Remote& api_server) {
  const kube::Response listed =
      api_server.get("/api/v1/services", {{"fieldSelector", fmt::format("metadata.name={}", kServiceName)}});
  if (listed.ok()) return choose_among(JsonDocument(listed.body)["items"].item_vector(), api_server);
  if (listed.status == kube::status::kForbidden) return try_usual_namespaces(api_server);
  return std::unexpected(api_server_error(api_server, listed));
}

std::string service_proxy_error(const Remote& api_server, const std::string& namespace_name,
                                const kube::Response& response) {
  if (is_connection_or_auth_failure(response)) return api_server_error(api_server, response);
  if (response.status == kube::status::kForbidden) {
    return fmt::format(
        "You may not reach the Service {} in {} through the API server. Ask an administrator for the right to get "
        "services/proxy there.",
        kServiceName, namespace_name);
  }
  if (JsonDocument(response.body)["details"]["kind"].text() == "services") {
    return fmt::format("There is no Service {} in {}. {}", kServiceName, namespace_name, kNameThePlace);
  }
  return fmt::format(
      "The API server cannot reach the scheduler behind the Service {0} in {1}: {2}. See whether it runs, with "
      "`kubectl get pods -n {1}`.",
      kServiceName, namespace_name, kube::describe(response));
}

}  // namespace alicorn::cli
