#include "kube/kubeconfig.h"

#include <expected>
#include <filesystem>
#include <string>

#include "base/check.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "kube/url.h"

namespace alicorn::fuzz {

// It only parses. The files that the input names are made up here, and its server and plugin stay mere text.
bool feed_kubeconfig(std::string_view input) {
  static const std::string own_path = "/kube/config";
  const auto read = [input](const std::filesystem::path& path) -> std::expected<std::string, std::string> {
    if (path == own_path) return std::string(input);
    if (path.extension() == ".pem") return "-----BEGIN CERTIFICATE-----";
    return std::unexpected("cannot read it");
  };
  const auto access = kube::load_kubeconfig({own_path}, "", read);
  if (!access) {
    check(access.error().starts_with(own_path + ":") && access.error().ends_with('.'),
          "a refusal names the file and a fix");
    return false;
  }
  const auto url = kube::ServerUrl::parse(access->endpoint.server);
  check(url.has_value(), "the server is a URL");
  const auto& [token, certificate, key, exec, impersonation] = access->identity;
  const bool has_secret = !token.empty() || !certificate.empty();
  check(url->tls || url->is_loopback() || (!has_secret && !exec), "credentials never cross a network in the clear");
  check(certificate.empty() == key.empty(), "a certificate has its key");
  check(!exec || (!has_secret && !exec->command.empty()), "a plugin has a command, and is the only credential");
  check(!exec || exec->cluster_config.empty() || is_json(exec->cluster_config), "a plugin's configuration is JSON");
  return true;
}

}  // namespace alicorn::fuzz
