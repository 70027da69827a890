#include "daemon/cluster/run_scheduler.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <memory>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "daemon/cluster/cluster_link.h"
#include "daemon/engine_loop.h"
#include "daemon/forecaster.h"
#include "daemon/host_name.h"
#include "daemon/logging.h"
#include "daemon/rest/rest_server.h"
#include "daemon/stop_signal.h"
#include "daemon/wall_clock.h"
#include "kube/event_loop.h"
#include "kube/find_cluster.h"
#include "kube/transport.h"

namespace alicorn::cluster {
namespace {

constexpr Duration kHandOverTimeout = std::chrono::seconds(2);

// By default glibc raises both thresholds whenever a large block is freed. The buffers of a list's pages would then
// come from the heap, and stay resident for good.
void return_large_blocks_to_system() {
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

std::string own_namespace() {
  const char* name = std::getenv("NAMESPACE");
  return name == nullptr || *name == '\0' ? "default" : name;
}

std::string address_for_replicas(http::ListenAddress listening) {
  if (listening.host == "::" || listening.host == "0.0.0.0") {
    const char* pod_ip = std::getenv("POD_IP");
    listening.host = pod_ip == nullptr || *pod_ip == '\0' ? own_host_name() : pod_ip;
  }
  return to_string(listening);
}

failover::Mode mode_of(const RunOptions& options) {
  if (options.shadow) return failover::Mode::Shadow;
  return options.leader_elect ? failover::Mode::Elected : failover::Mode::Alone;
}

// The threads of a live scheduler: the engine's, the one for Kubernetes, and the REST server's.
class LiveScheduler {
 public:
  LiveScheduler(kube::ClusterAccess access, RestServer::Ports ports, const RunOptions& options, const StopSignal& stop)
      : ports_(std::move(ports)),
        stop_(stop),
        elected_(options.leader_elect),
        transport_(kube::make_curl_transport(access.endpoint)),
        io_(*transport_, std::random_device()()),
        link_(io_,
              {.access = std::move(access),
               .namespace_name = own_namespace(),
               .instance = own_host_name(),
               .ldap_folder = options.ldap_folder,
               .mode = mode_of(options),
               .replica_status = replica_status_},
              {.on_facts = [this](std::vector<Fact> facts) { engine_.post(std::move(facts)); },
               .on_configured = [this] { return open_ports(); },
               .reset_engine = [this](const kube::Task& between) { engine_.reset_engine(between); },
               .on_cannot_start = [this](const std::string& why) { give_up(why); },
               .keep_usage =
                   [this](kube::Client& client) {
                     return std::make_unique<usage::Keeper>(client, own_namespace(), own_host_name(), engine_,
                                                            *metrics_);
                   }},
              *metrics_, clock_),
        engine_([this](Effects effects) { link_.carry_out(std::move(effects)); }, metrics_, api::History::kPeriod,
                [this] { return clock_.now(); }) {
    replica_status_->liveness().watch("Kubernetes I/O", [this] { return io_.stuck_for(); });
  }

  std::expected<void, std::string> run() {
    std::jthread io_thread([this] { io_.run(); });
    stop_.wait();
    const bool hands_over = elected_ && settle_writes();
    if (!gave_up_) store_usage();
    io_.stop();
    engine_.close_inbox();  // The I/O thread may be waiting for room in the engine's inbox.
    io_thread.join();
    link_.abandon_usage();
    if (hands_over) link_.resign(kHandOverTimeout);
    link_.leave_election();
    engine_.stop();                                      // The engine is stopped last, since its step may be long.
    replica_status_->set_role_state({.synced = false});  // Ends the calls that wait for the leader.
    return outcome_;
  }

 private:
  // While a write may still land, the next leader must not start: the Lease is left to expire.
  bool settle_writes() {
    const auto settled = std::make_shared<std::promise<void>>();
    const std::future<void> done = settled->get_future();
    io_.post([this, settled] { link_.stop_writing([settled] { settled->set_value(); }); });
    if (done.wait_for(kHandOverTimeout) == std::future_status::ready) return true;
    spdlog::warn("Some writes may still land, so the Lease is left to lapse.");
    return false;
  }

  // A write that lands later does no harm, since the next leader's writes have preconditions.
  void store_usage() {
    const auto over = std::make_shared<std::promise<void>>();
    const std::future<void> done = over->get_future();
    io_.post([this, over] { link_.finish_usage(over); });
    if (done.wait_for(kHandOverTimeout) != std::future_status::ready) {
      spdlog::warn("The latest usage could not be stored in time, so it will be reported as missing.");
    }
  }

  std::expected<kube::ReplicaAddresses, std::string> open_ports() {
    auto server = RestServer::start(ports_, engine_, replica_status_);
    if (!server) return std::unexpected(server.error());
    server_ = std::move(*server);
    spdlog::info("Serving the web UI and the REST API at {}.", server_->url());
    const std::optional<http::ListenAddress>& tls = server_->tls_address();
    if (tls) spdlog::info("Serving callers with an identity at https://{}.", to_string(*tls));
    return kube::ReplicaAddresses{.plain = address_for_replicas(server_->address()),
                                  .tls = tls ? address_for_replicas(*tls) : ""};
  }

  void give_up(const std::string& why) {
    if (outcome_) outcome_ = std::unexpected(why);
    elected_ = false;
    gave_up_ = true;
    io_.stop();
    stop_.request();
  }

  RestServer::Ports ports_;
  const StopSignal& stop_;
  std::atomic<bool> elected_;  // True if this replica takes part in an election, and did not fail to start.
  std::atomic<bool> gave_up_ = false;
  std::expected<void, std::string> outcome_;

  std::shared_ptr<failover::ReplicaStatus> replica_status_ = std::make_shared<failover::ReplicaStatus>();
  std::shared_ptr<api::Metrics> metrics_ = std::make_shared<api::Metrics>(dropped_log_lines);
  WallClock clock_;
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop io_;
  ClusterLink link_;
  EngineLoop engine_;
  Forecaster forecaster_{engine_};
  std::unique_ptr<RestServer> server_;
};

}  // namespace

std::expected<void, std::string> run_scheduler(const RunOptions& options) {
  return_large_blocks_to_system();
  const StopSignal stop;
  const auto loading_rules = kube::LoadingRules::of_this_process(options.kubeconfig);
  auto access = kube::find_cluster(loading_rules);
  if (!access) return std::unexpected(access.error());
  const char* usual_address = loading_rules.in_cluster() ? ":9080" : "127.0.0.1:9080";
  RestServer::Ports ports = {.listen = options.listen.value_or(usual_address), .web_listen = options.web_listen};
  if (options.tls_listen) ports.tls = {*options.tls_listen, *access, own_namespace()};
  return LiveScheduler(std::move(*access), std::move(ports), options, stop).run();
}

}  // namespace alicorn::cluster
