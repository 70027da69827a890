#include "kube/exec_plugin.h"

#include <absl/strings/escaping.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/json/object.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <chrono>

#include "json/document.h"
#include "kube/subprocess.h"

namespace alicorn::kube {
namespace {

constexpr Duration kPluginTimeout = std::chrono::minutes(1);

boost::json::object cluster_info(const Endpoint& endpoint, const std::string& config) {
  boost::json::object cluster = {{"server", endpoint.server}};
  if (!endpoint.certificate_authority.empty()) {
    cluster["certificate-authority-data"] = absl::Base64Escape(endpoint.certificate_authority);
  }
  if (endpoint.insecure) cluster["insecure-skip-tls-verify"] = true;
  if (!endpoint.tls_server_name.empty()) cluster["tls-server-name"] = endpoint.tls_server_name;
  if (!endpoint.proxy_url.empty()) cluster["proxy-url"] = endpoint.proxy_url;
  boost::json::error_code ignored;
  cluster["config"] = boost::json::parse(config, ignored);
  return cluster;
}

std::string exec_info(const ExecPlugin& plugin, bool interactive) {
  boost::json::object spec = {{"interactive", interactive}};
  if (plugin.cluster) spec["cluster"] = cluster_info(*plugin.cluster, plugin.cluster_config);
  return boost::json::serialize(
      boost::json::object{{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", spec}});
}

// The error completes the sentence "The exec plugin ...".
std::expected<IssuedSecrets, std::string> read_exec_credential(const std::string& output, const ExecPlugin& plugin) {
  const JsonDocument document(output);
  const Json credential = document.root();
  const Json status = credential.last("status");
  if (credential.last("kind").text() != "ExecCredential")
    return std::unexpected("did not print an ExecCredential in JSON");
  if (credential.last("apiVersion").text() != plugin.api_version) {
    return std::unexpected(fmt::format(R"(answered with the apiVersion "{}", but the kubeconfig asks for "{}")",
                                       credential.last("apiVersion").text(), plugin.api_version));
  }
  IssuedSecrets secrets = {.token = status.last("token").string(),
                           .certificate = status.last("clientCertificateData").string(),
                           .key = status.last("clientKeyData").string()};
  if (secrets.certificate.empty() != secrets.key.empty()) {
    return std::unexpected("gave only one of clientCertificateData and clientKeyData");
  }
  if (secrets.token.empty() && secrets.key.empty()) return std::unexpected("gave neither a token nor a certificate");
  if (const std::string timestamp(status.last("expirationTimestamp").text()); !timestamp.empty()) {
    absl::Time expiry;
    if (!absl::ParseTime(absl::RFC3339_full, timestamp, &expiry, nullptr)) {
      return std::unexpected(fmt::format("gave the expirationTimestamp \"{}\", which is not RFC 3339", timestamp));
    }
    secrets.good_for =
        absl::ToChronoNanoseconds(std::clamp(expiry - absl::Now(), absl::ZeroDuration(), absl::Hours(24 * 365)));
  }
  return secrets;
}

}  // namespace

std::expected<IssuedSecrets, std::string> run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  const auto failure = [&plugin](std::string_view cause, std::string_view fix) {
    return std::unexpected(fmt::format("The exec plugin {} {}. {}", plugin.command, cause, fix));
  };
  constexpr std::string_view kTryByHand = "Run it by hand, as the kubeconfig does, and correct what stops it.";

  const bool interactive =
      plugin.attended && plugin.interactive_mode != InteractiveMode::Never && isatty(STDIN_FILENO) == 1;
  if (plugin.interactive_mode == InteractiveMode::Always && !interactive) {
    return failure("demands a terminal, and has none", plugin.attended
                                                           ? "Run this command in one, with no input redirected."
                                                           : "Set interactiveMode: Never.");
  }
  Subprocess subprocess = {.program = plugin.command,
                           .args = plugin.args,
                           .env = plugin.env,
                           .timeout = plugin.attended ? Duration::max() : kPluginTimeout,
                           .in_foreground = plugin.attended,
                           .shares_input = interactive};
  subprocess.env.emplace_back("KUBERNETES_EXEC_INFO", exec_info(plugin, interactive));
  const auto output = run_subprocess(subprocess, stop);
  if (!output) {
    if (output.error().started) return failure(output.error().cause, kTryByHand);
    return failure(output.error().cause,
                   plugin.install_hint.empty() ? "Install it, or correct the command." : plugin.install_hint);
  }
  auto secrets = read_exec_credential(*output, plugin);
  if (!secrets) return failure(secrets.error(), kTryByHand);
  return secrets;
}

}  // namespace alicorn::kube
