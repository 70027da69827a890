#include "kube/find_cluster.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "base/read_file.h"
#include "kube/kubeconfig.h"

namespace alicorn::kube {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_absent(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::status(file, ignored).type() == std::filesystem::file_type::not_found;
}

std::expected<ClusterAccess, std::string> from_path_list(const std::string& list, const std::string& context) {
  std::vector<std::filesystem::path> files;
  for (const auto piece : absl::StrSplit(list, ':', absl::SkipEmpty())) files.emplace_back(std::string(piece));
  std::erase_if(files, is_absent);
  if (files.empty()) {
    return std::unexpected(
        fmt::format("KUBECONFIG is \"{}\", but no such file exists. Correct it, or pass --kubeconfig FILE.", list));
  }
  return load_kubeconfig(files, context);
}

std::expected<ClusterAccess, std::string> from_service_account(const LoadingRules& pod) {
  auto authority = read_file(pod.service_account / "ca.crt");
  if (!authority) {
    return std::unexpected(
        fmt::format("This is a pod, but it has no service account: {}. Set automountServiceAccountToken: true, or "
                    "pass --kubeconfig FILE.",
                    authority.error()));
  }
  const std::string host = pod.service_host.contains(':') ? fmt::format("[{}]", pod.service_host) : pod.service_host;
  return ClusterAccess{.endpoint = {.server = fmt::format("https://{}:{}", host, pod.service_port),
                                    .certificate_authority = std::move(*authority)},
                       .identity = {.token = {.file = pod.service_account / "token"}},
                       .origin = "the pod's service account",
                       .namespace_name = read_file(pod.service_account / "namespace").value_or("")};
}

}  // namespace

LoadingRules LoadingRules::of_this_process(std::string kubeconfig_flag) {
  return {.kubeconfig_flag = std::move(kubeconfig_flag),
          .kubeconfig_variable = variable("KUBECONFIG"),
          .service_host = variable("KUBERNETES_SERVICE_HOST"),
          .service_port = variable("KUBERNETES_SERVICE_PORT"),
          .home = variable("HOME")};
}

std::expected<ClusterAccess, std::string> find_cluster(const LoadingRules& loading_rules) {
  const std::string& context = loading_rules.context;
  if (!loading_rules.kubeconfig_flag.empty()) return load_kubeconfig({loading_rules.kubeconfig_flag}, context);
  if (!loading_rules.kubeconfig_variable.empty()) return from_path_list(loading_rules.kubeconfig_variable, context);
  if (loading_rules.in_cluster() && context.empty()) return from_service_account(loading_rules);
  const std::filesystem::path usual = loading_rules.home / ".kube" / "config";
  if (!loading_rules.home.empty() && !is_absent(usual)) return load_kubeconfig({usual}, context);
  if (!context.empty()) {
    return std::unexpected(fmt::format(
        "There is no context \"{}\": KUBECONFIG is not set, and ~/.kube/config does not exist. Pass --kubeconfig FILE.",
        context));
  }
  return std::unexpected(
      "There is no cluster to connect to: KUBECONFIG is not set, this is not a pod, and ~/.kube/config does not "
      "exist. Pass --kubeconfig FILE.");
}

}  // namespace alicorn::kube
