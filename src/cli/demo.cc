#include "cli/demo.h"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "cli/queue_table.h"
#include "daemon/forecaster.h"
#include "daemon/live_simulation.h"
#include "daemon/logging.h"
#include "daemon/rest/rest_server.h"
#include "daemon/stop_signal.h"
#include "sim/demo_scenario.h"

namespace alicorn::cli {
namespace {

struct DemoOptions {
  bool serve = false;
  bool anonymous = false;
  int scale = 1;
  std::string listen = "127.0.0.1:9080";
};

constexpr std::uint64_t kDemoSeed = 1;
constexpr Duration kDemoHeadStart = std::chrono::minutes(10);
// An effect that the engine produces on its own deadline waits at most this long for the simulated cluster.
constexpr Duration kLongestDemoPause = std::chrono::seconds(1);

constexpr const char* kDemoExamples = R"(Examples:
  alicorn demo | cat                          Print the table, and exit
  alicorn demo --serve --listen 127.0.0.1:0   Go on serving, on any free port)";

void print_outcome(const ClusterView& view) {
  fmt::print(R"(Alicorn has scheduled a simulated cluster of {} nodes, whose tenants ask for more than there is.

{}
RUNNING and WAITING count pods. The ETL jobs are Spark gangs. Experiments borrow the GPUs that training
will take back. Each training job is a pod group that requires one rack, and one is too large for any.
One researcher is at a limit, and another's pod fits no node.
)",
             view.node_count, format_queue_table(view));
}

void print_invitation(const std::string& url) {
  fmt::print(R"(
Jobs keep coming and going, until Ctrl-C. Watch them in the web UI:

  {0}/

Every three minutes a 64-GPU job waits for its rack while short jobs fill the gaps, and starts when it
was told:

  {0}/#/timeline

Or ask the REST API:
  curl {0}/ws/v1/partition/default/queues
  curl {0}/ws/v1/partition/default/queue/root.ml.training/applications
  curl {0}/ws/v1/partition/default/nodes
  curl {0}/ws/v1/config
)",
             url);
}

int run_demo(const DemoOptions& options) {
  const StopSignal stop;
  apply_log_levels({.overall = LogLevel::Warn});  // A log line for each job that ends would hide the address.
  LiveSimulation simulation(sim::demo_configuration(options.scale), sim::demo_scenario(options.scale), kDemoSeed,
                            kDemoHeadStart / options.scale);
  simulation.settle();
  print_outcome(*simulation.loop().view(ViewScope::Queues));
  if (!options.serve && isatty(STDOUT_FILENO) == 0) return EXIT_SUCCESS;

  simulation.catch_up();
  const Forecaster forecaster(simulation.loop());
  const auto replica_status = std::make_shared<failover::ReplicaStatus>();
  replica_status->set_anonymous_rest(options.anonymous);
  const auto server = RestServer::start({options.listen}, simulation.loop(), replica_status);
  if (server) print_invitation((*server)->url());
  std::fflush(stdout);
  if (!server) return fail(server.error());
  for (Duration pause{}; !stop.wait_for(pause);) {
    pause = simulation.exchange() ? Duration() : std::min(simulation.until_next_event(), kLongestDemoPause);
  }
  return EXIT_SUCCESS;
}

}  // namespace

Action declare_demo(CLI::App& command) {
  const auto options = std::make_shared<DemoOptions>();
  command.description("Schedule a simulated cluster, with no Kubernetes");
  command.add_flag("--serve", options->serve,
                   "Go on serving the web UI and the REST API, as it does anyway on a terminal");
  command.add_option("--listen", options->listen, "Where to serve")->type_name("ADDR:PORT")->capture_default_str();
  command.add_flag("--anonymous", options->anonymous, "Show everything to callers from the network, too");
  command.add_option("--scale", options->scale, "Multiply the 10 nodes, the quotas and the jobs by this, up to 1000")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  command.footer(kDemoExamples);
  return [options] { return run_demo(*options); };
}

}  // namespace alicorn::cli
