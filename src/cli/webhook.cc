#include "cli/webhook.h"

#include <CLI/CLI.hpp>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/escape_controls.h"
#include "daemon/logging.h"
#include "daemon/stop_signal.h"
#include "http/listen_address.h"
#include "kube/find_cluster.h"
#include "kube/url.h"
#include "webhook/service.h"

namespace alicorn::cli {
namespace {

constexpr const char* kWebhookNotes =
    R"(It registers itself, and keeps its certificates in the Secret admission-controller-secrets, which must exist.

Environment:
  KUBECONFIG    Kubeconfig files, separated by colons
  NAMESPACE     Where its Service, its Secret and the scheduler's ConfigMaps are (default: default)

Examples:
  alicorn webhook
  NAMESPACE=yunikorn alicorn webhook --kubeconfig FILE --url https://127.0.0.1:9089)";

constexpr std::chrono::milliseconds kSignalPoll(200);

struct WebhookFlags {
  std::string kubeconfig;
  std::optional<std::string> listen;
  std::optional<std::string> url;
};

std::string check_webhook_listen(const std::string& text) {
  const auto address = http::parse_listen_address(text);
  return address ? "" : address.error() + " Write 127.0.0.1:9089, [::1]:9089, or :9089 for all interfaces.";
}

std::string check_webhook_url(const std::string& text) {
  const auto url = kube::ServerUrl::parse(text);
  return url && url->tls && url->prefix.empty() ? "" : "Write it as https://HOST:PORT, without a path.";
}

std::atomic<bool> renewal_signalled = false;

// Runs the webhook until it is told to stop, or cannot start.
std::expected<void, std::string> serve_webhook(webhook::Service::Options options) {
  const StopSignal stop;
  std::signal(SIGUSR1, [](int /*signal*/) { renewal_signalled = true; });
  std::string failure;
  std::atomic<bool> failed = false;
  const auto give_up = [&](const std::string& why) {
    failure = why;
    failed = true;
    stop.request();
  };
  const auto service =
      webhook::Service::start(std::move(options), {.on_log_levels = apply_log_levels, .on_cannot_start = give_up});
  while (!stop.wait_for(kSignalPoll)) {
    if (renewal_signalled.exchange(false)) service->renew();
  }
  if (failed) return std::unexpected(failure);
  return {};
}

int run_webhook(const WebhookFlags& flags) {
  const auto loading_rules = kube::LoadingRules::of_this_process(flags.kubeconfig);
  auto access = kube::find_cluster(loading_rules);
  if (!access) return fail_in_log(escape_controls(access.error()));
  const char* own_namespace = std::getenv("NAMESPACE");
  const char* usual_address = loading_rules.in_cluster() ? ":9089" : "127.0.0.1:9089";
  const auto outcome =
      serve_webhook({.access = *std::move(access),
                     .namespace_name = own_namespace == nullptr || *own_namespace == '\0' ? "default" : own_namespace,
                     .listen = *http::parse_listen_address(flags.listen.value_or(usual_address)),
                     .url = flags.url ? kube::ServerUrl::parse(*flags.url) : std::nullopt});
  return outcome ? EXIT_SUCCESS : fail_in_log(escape_controls(outcome.error()));
}

}  // namespace

Action declare_webhook(CLI::App& command) {
  const auto flags = std::make_shared<WebhookFlags>();
  command.description("Serve the admission webhook, which hands pods to the scheduler and checks queue files");
  command.add_option("--kubeconfig", flags->kubeconfig, "The cluster to use (default: as for alicorn run)")
      ->type_name("FILE")
      ->check(CLI::Validator(CLI::ExistingFile).description(""));
  command
      .add_option("--listen", flags->listen, "Where to serve HTTPS (default: :9089 in a pod, 127.0.0.1:9089 elsewhere)")
      ->type_name("ADDR:PORT")
      ->check(check_webhook_listen);
  command.add_option("--url", flags->url, "Where the API server finds the webhook (default: through its Service)")
      ->type_name("URL")
      ->check(check_webhook_url);
  command.footer(kWebhookNotes);
  return [flags] { return run_webhook(*flags); };
}

}  // namespace alicorn::cli
