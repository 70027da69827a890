#pragma once

#include <expected>
#include <filesystem>
#include <string>

#include "kube/access.h"

namespace alicorn::kube {

// The places that may say which cluster to use, in order of precedence. An empty one is not given.
struct LoadingRules {
  std::string kubeconfig_flag;
  std::string kubeconfig_variable;  // Paths, separated by colons.
  std::string service_host;
  std::string service_port;
  std::filesystem::path service_account = "/var/run/secrets/kubernetes.io/serviceaccount";
  std::filesystem::path home;
  std::string context;  // Overrides the current context, and rules out the service account.

  static LoadingRules of_this_process(std::string kubeconfig_flag);

  bool in_cluster() const { return !service_host.empty() && !service_port.empty(); }
};

// Uses the first place that is given, and never falls through to another cluster if that one is faulty.
std::expected<ClusterAccess, std::string> find_cluster(const LoadingRules& loading_rules);

}  // namespace alicorn::kube
