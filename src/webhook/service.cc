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
#include "webhook/review/routes.h"
#include "webhook/upkeep.h"

namespace alicorn::webhook {
namespace {

// A reconciliation is three small reads. Watches would need wider permissions.
constexpr Duration kUpkeepInterval = std::chrono::seconds(10);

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
               {.on_ready = [this] { start_upkeep(); },
                .on_settings_changed =
                    [this] {
                      if (next_upkeep_.is_set()) start_upkeep();
                    },
                .on_log_levels = handlers_.on_log_levels,
                .on_setback = [this](const kube::Setback& setback) { report(setback); }}) {}

  ~RunningService() override { loop_.stop(); }

  void renew() override {
    loop_.post([this] {
      renewal_wanted_ = true;
      if (next_upkeep_.is_set()) start_upkeep();
    });
  }

 private:
  void start_upkeep() {
    next_upkeep_.cancel();
    if (std::exchange(renewal_wanted_, false)) upkeep_.discard_certificate();
    const Address address = {.namespace_name = options_.namespace_name,
                             .service_name = cache_.state()->settings.service_name,
                             .url = options_.url};
    upkeep_thread_.start([this, address, state = cache_.state()](const std::stop_token& stop) -> kube::Task {
      return [this, outcome = upkeep_.run(kube::ObjectStore(client_, stop), address, state->settings)] {
        on_upkeep_ended(outcome);
      };
    });
  }

  void on_upkeep_ended(const Upkeep::Outcome& outcome) {
    Duration pause = kUpkeepInterval;
    if (outcome) {
      backoff_.reset();
      if (!std::exchange(started_, true)) spdlog::info("Serving admission reviews at {}.", server_->url());
    } else {
      report(outcome.error());
      pause = backoff_.next(loop_.jitter());
    }
    next_upkeep_.set(renewal_wanted_ ? Duration() : pause, [this] { start_upkeep(); });
  }

  // Runs on the reconciler's thread.
  Upkeep::Outcome present(const http::TlsIdentity& identity) {
    if (!server_) return open_port(identity);
    const auto shown = server_->present(identity, {});
    if (shown) return {};
    return std::unexpected(kube::Setback{
        .message = fmt::format("TLS refuses the new certificate: {}. Empty the Secret to get new authorities.",
                               shown.error().message())});
  }

  Upkeep::Outcome open_port(const http::TlsIdentity& identity) {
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
      return std::unexpected(kube::Setback{
          .message = fmt::format("Cannot listen on {}: {}. Give --listen an address of this machine, with a free port.",
                                 to_string(options_.listen), server.error().message())});
    }
    server_ = *std::move(server);
    return {};
  }

  void report(const kube::Setback& setback) {
    if (started_ || setback.kind != kube::Setback::Kind::Lasting) {
      spdlog::warn("{} It will be tried again.", setback.message);
    } else if (!std::exchange(given_up_, true)) {
      loop_.stop();
      handlers_.on_cannot_start(setback.message);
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
  Upkeep upkeep_{[this](const http::TlsIdentity& identity) { return present(identity); }};
  kube::Backoff backoff_{kUpkeepInterval};
  kube::Timer next_upkeep_{loop_};
  kube::SideThread upkeep_thread_{loop_};
  std::jthread loop_thread_{[this] { loop_.run(); }};
};

}  // namespace

std::unique_ptr<Service> Service::start(Options options, Handlers handlers) {
  return std::make_unique<RunningService>(std::move(options), std::move(handlers));
}

}  // namespace alicorn::webhook
