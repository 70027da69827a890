#include "webhook/service.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <random>
#include <stop_token>
#include <thread>
#include <utility>

#include "http/limits.h"
#include "http/server.h"
#include "http/text.h"
#include "kube/backoff.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/transport.h"
#include "webhook/cluster_cache.h"
#include "webhook/reconciler.h"
#include "webhook/review/routes.h"

namespace alicorn::webhook {
namespace {

// A reconciliation is three small reads. Watches would need wider permissions.
constexpr Duration kReconcileInterval = std::chrono::seconds(10);

// Even a small review may hold a queue file that is large once it is unpacked.
bool takes_much_memory(const http::Request& request) {
  return request.body.size() > http::kLargeReviewBytes || http::has_path(request.target, kValidatePath);
}

class RunningService final : public Service {
 public:
  RunningService(Options options, Handlers handlers)
      : options_(std::move(options)),
        handlers_(std::move(handlers)),
        transport_(kube::make_curl_transport(options_.access.endpoint)),
        loop_(*transport_, std::random_device()()),
        client_(loop_, options_.access.identity,
                [](const std::string& why) { spdlog::warn("Keeping the last credentials: {}", why); }),
        cache_(client_, options_.namespace_name,
               {.on_ready = [this] { start_reconcile(); },
                .on_settings_changed =
                    [this] {
                      if (next_reconcile_.is_set()) start_reconcile();
                    },
                .on_log_levels = handlers_.on_log_levels,
                .on_error = [this](const kube::SyncError& error) { report(error); }}) {}

  ~RunningService() override { loop_.stop(); }

  void renew() override {
    loop_.post([this] {
      renewal_wanted_ = true;
      if (next_reconcile_.is_set()) start_reconcile();
    });
  }

 private:
  void start_reconcile() {
    next_reconcile_.cancel();
    if (std::exchange(renewal_wanted_, false)) reconciler_.discard_certificate();
    const Address address = {.namespace_name = options_.namespace_name,
                             .service_name = cache_.state()->settings.service_name,
                             .url = options_.url};
    reconciler_thread_.start([this, address, state = cache_.state()](const std::stop_token& stop) -> kube::Task {
      return [this, outcome = reconciler_.run(kube::ObjectStore(client_, stop), address, state->settings)] {
        on_reconcile_ended(outcome);
      };
    });
  }

  void on_reconcile_ended(const Reconciler::Outcome& outcome) {
    Duration pause = kReconcileInterval;
    if (outcome) {
      backoff_.reset();
      if (!std::exchange(started_, true)) spdlog::info("Serving admission reviews at {}.", server_->url());
    } else {
      report(outcome.error());
      pause = backoff_.next(loop_.jitter());
    }
    next_reconcile_.set(renewal_wanted_ ? Duration() : pause, [this] { start_reconcile(); });
  }

  // Runs on the reconciler's thread.
  Reconciler::Outcome install_certificate(const http::TlsIdentity& identity) {
    if (!server_) return open_port(identity);
    const auto shown = server_->set_certificate(identity, {});
    if (shown) return {};
    return std::unexpected(kube::SyncError{
        .message = fmt::format("TLS refuses the new certificate: {}. Empty the Secret to get new authorities.",
                               shown.error().message())});
  }

  Reconciler::Outcome open_port(const http::TlsIdentity& identity) {
    const http::Handler reviews = review_routes([this] { return cache_.state(); });
    // After a 413 the API server would admit the write unchecked. A review that is cut short cannot be read, and is
    // denied under its own UID.
    auto server = http::Server::start(options_.listen, reviews,
                                      {.limits = http::kWebhookLimits,
                                       .at_once = answer_probe,
                                       .serial = {takes_much_memory},
                                       .too_large = reviews,
                                       .tls = identity});
    if (!server) {
      return std::unexpected(kube::SyncError{
          .message = fmt::format("Cannot listen on {}: {}. Give --listen an address of this machine, with a free port.",
                                 to_string(options_.listen), server.error().message())});
    }
    server_ = *std::move(server);
    return {};
  }

  void report(const kube::SyncError& error) {
    if (started_ || error.kind != kube::SyncError::Kind::Permanent) {
      spdlog::warn("{} It will be tried again.", error.message);
    } else if (!std::exchange(given_up_, true)) {
      loop_.stop();
      handlers_.on_cannot_start(error.message);
    }
  }

  const Options options_;
  const Handlers handlers_;
  bool started_ = false;
  bool given_up_ = false;
  bool renewal_wanted_ = false;

  // Each of these members uses only those above it, and is therefore destroyed before them.
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop loop_;
  kube::Client client_;
  ClusterCache cache_;
  std::unique_ptr<http::Server> server_;
  Reconciler reconciler_{[this](const http::TlsIdentity& identity) { return install_certificate(identity); }};
  kube::Backoff backoff_{kReconcileInterval};
  kube::Timer next_reconcile_{loop_};
  kube::SideThread reconciler_thread_{loop_};
  std::jthread loop_thread_{[this] { loop_.run(); }};
};

}  // namespace

std::unique_ptr<Service> Service::start(Options options, Handlers handlers) {
  return std::make_unique<RunningService>(std::move(options), std::move(handlers));
}

}  // namespace alicorn::webhook
