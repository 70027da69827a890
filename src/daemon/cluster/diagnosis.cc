#include "daemon/cluster/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/escape_controls.h"
#include "kube/status.h"

namespace alicorn::cluster {
namespace {

constexpr std::string_view kGrantPermissions =
    "Bind the account to the ClusterRole system:kube-scheduler, and let it list and watch namespaces, and configmaps "
    "in the namespace that NAMESPACE names.";

std::string words_of(const kube::Response& response) {
  std::string words = escape_controls(kube::describe(response));
  if (words.ends_with('.')) words.pop_back();
  return words;
}

}  // namespace

std::string diagnose_contact(const kube::ClusterAccess& access, const kube::Response& response) {
  const auto message = [&](std::string_view cause, std::string_view fix) {
    return fmt::format("The API server {} ({}) {}: {}.\n{}", access.endpoint.server, access.origin, cause,
                       words_of(response), fix);
  };
  switch (response.failure) {
    case kube::Failure::NoCredentials:
      return fmt::format("There are no credentials for {}: {}", access.origin, response.failure_text);
    case kube::Failure::Unreachable:
    case kube::Failure::TimedOut:
      return message("cannot be reached",
                     "Check that it is running, and that the address and any proxy-url or HTTPS_PROXY are right.");
    case kube::Failure::Untrusted:
      return message("has a certificate that is not trusted",
                     "Set certificate-authority to the cluster's CA. If the certificate is for another name, set "
                     "tls-server-name.");
    case kube::Failure::Handshake:
      return message("made no TLS connection",
                     "Check that the port speaks HTTPS, and that any client certificate and key belong together.");
    case kube::Failure::Broken:
      return message("broke the connection", "Check the address, and that any client certificate is still valid.");
    case kube::Failure::None: break;
  }
  if (response.status == kube::status::kUnauthorized) {
    return message("does not accept the credentials",
                   "Renew the token or the client certificate, and check that it is for this cluster.");
  }
  if (response.server_error()) {
    return message("keeps failing", "Check its health, and that of any load balancer or proxy in front of it.");
  }
  return message("does not answer as Kubernetes does", "Check the server's scheme, address and path.");
}

std::string diagnose_denied(const kube::ClusterAccess& access, const std::vector<kube::Permission>& denied) {
  std::string message = fmt::format("RBAC denies the scheduler ({}) permission to:\n", access.origin);
  for (const auto& [verb, resource] : denied) message += fmt::format("  {} {}\n", verb, resource.label());
  const auto is_of_lease = [](const kube::Permission& permission) { return permission.resource.plural == "leases"; };
  if (std::ranges::all_of(denied, is_of_lease))
    return message + "Grant these in a Role, or run without --leader-elect.";
  return message.append(kGrantPermissions);
}

std::string diagnose_refused_list(const kube::ClusterAccess& access, const kube::Resource& resource,
                                  const kube::Response& response) {
  return fmt::format(
      "The scheduler ({}) cannot list {}: {}.\n{}", access.origin, resource.label(), words_of(response),
      response.status == kube::status::kForbidden ? kGrantPermissions : "Check the server's address, and NAMESPACE.");
}

}  // namespace alicorn::cluster
