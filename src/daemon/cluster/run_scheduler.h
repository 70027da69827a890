#pragma once

#include <expected>
#include <optional>
#include <string>

namespace alicorn::cluster {

struct RunOptions {
  std::string kubeconfig;             // Empty means KUBECONFIG, the pod's service account, or the home directory.
  std::optional<std::string> listen;  // Unset means all interfaces in a pod, and loopback elsewhere.
  std::optional<std::string> web_listen;
  std::optional<std::string> tls_listen;
  std::string ldap_folder = "/run/secrets/ldap";
  bool leader_elect = false;
  bool shadow = false;
};

// Schedules a cluster until SIGTERM or SIGINT. An error says why it could not start, and what to do.
std::expected<void, std::string> run_scheduler(const RunOptions& options);

}  // namespace alicorn::cluster
