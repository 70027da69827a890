#include "daemon/cluster/run_scheduler.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <memory>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "daemon/cluster/cluster_link.h"
#include "daemon/engine_loop.h"
#include "daemon/rest_server.h"
#include "daemon/stop_signal.h"
#include "kube/event_loop.h"
#include "kube/find_cluster.h"
#include "kube/transport.h"

namespace alicorn::cluster {
namespace {

std::string own_namespace() {
  const char* name = std::getenv("NAMESPACE");
  return name == nullptr || *name == '\0' ? "default" : name;
}

std::string own_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// The threads of a live scheduler: the engine's, the one for Kubernetes, and the REST server's.
class LiveScheduler {
 public:
  LiveScheduler(kube::ClusterAccess access, std::string listen, std::string ldap_folder, const StopSignal& stop)
      : listen_(std::move(listen)),
        stop_(stop),
        transport_(kube::make_curl_transport(access.endpoint)),
        io_(*transport_, std::random_device()()),
        link_(io_,
              {.access = std::move(access),
               .namespace_name = own_namespace(),
               .instance = own_host_name(),
               .ldap_folder = std::move(ldap_folder)},
              {.on_facts = [this](std::vector<Fact> facts) { engine_.post(std::move(facts)); },
               .on_configured = [this] { return open_port(); },
               .on_cannot_start = [this](const std::string& why) { give_up(why); }},
              *metrics_),
        engine_([this](Effects effects) { link_.carry_out(std::move(effects)); }, metrics_) {}

  std::expected<void, std::string> run() {
    std::jthread io_thread([this] { io_.run(); });
    stop_.wait();
    io_.stop();
    engine_.stop();  // The I/O thread may be waiting for room in its inbox.
    io_thread.join();
    return outcome_;
  }

 private:
  std::expected<void, std::string> open_port() {
    auto server = start_rest_server(listen_, engine_);
    if (!server) return std::unexpected(server.error());
    server_ = std::move(*server);
    spdlog::info("Serving the REST API at {}.", server_->url());
    return {};
  }

  void give_up(const std::string& why) {
    if (outcome_) outcome_ = std::unexpected(why);
    io_.stop();
    stop_.request();
  }

  std::string listen_;
  const StopSignal& stop_;
  std::expected<void, std::string> outcome_;

  std::shared_ptr<api::Metrics> metrics_ = std::make_shared<api::Metrics>();
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop io_;
  ClusterLink link_;
  EngineLoop engine_;
  std::unique_ptr<http::Server> server_;
};

}  // namespace

std::expected<void, std::string> run_scheduler(const RunOptions& options) {
  const StopSignal stop;
  const auto surroundings = kube::Surroundings::of_this_process(options.kubeconfig);
  auto access = kube::find_cluster(surroundings);
  if (!access) return std::unexpected(access.error());
  const char* usual_address = surroundings.in_cluster() ? ":9080" : "127.0.0.1:9080";
  return LiveScheduler(std::move(*access), options.listen.value_or(usual_address), options.ldap_folder, stop).run();
}

}  // namespace alicorn::cluster
