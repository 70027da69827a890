// The daemon in a large, full cluster under churn, while Prometheus scrapes it and a user asks why pods wait.

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "daemon/local_daemon.h"

namespace alicorn::bench {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Seconds kExplainPeriod(1);
constexpr std::size_t kExplainsPerScrape = 10;

struct Options {
  ClusterSize size = {.nodes = 100'000, .running = 1'000'000, .waiting = 100'000, .ends_per_second = 20'000};
  double seconds = 70;  // Long enough for a sample of the history, and for ended applications to be archived.
};

// Watches for the longest time that the engine's thread spends on one step and the requests that it serves with it.
class StepWatch {
 public:
  explicit StepWatch(const EngineLoop& loop)
      : thread_([this, &loop](const std::stop_token& stop) {
          for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2)))
            longest_ = std::max(longest_.load(), loop.busy_for());
        }) {}

  Milliseconds longest() const { return longest_.load(); }

 private:
  std::atomic<Duration> longest_;
  std::jthread thread_;
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

long peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

Milliseconds time_to_fetch(const LocalDaemon& daemon, const std::string& path) {
  const Clock::time_point start = Clock::now();
  daemon.fetch(path);
  return Clock::now() - start;
}

void print_times(const char* subject, std::vector<Milliseconds> times) {
  std::ranges::sort(times);
  fmt::print("{}: median {:.0f} ms, slowest {:.0f} ms, of {}\n", subject, times[times.size() / 2].count(),
             times.back().count(), times.size());
}

void measure_start(LocalDaemon& daemon) {
  const StepWatch steps(daemon.loop());
  const Clock::time_point start = Clock::now();
  daemon.start();
  fmt::print("Start: {:.1f} s, {:.1f} CPU seconds, longest step {:.0f} ms, peak memory {} MiB\n",
             Seconds(Clock::now() - start).count(), cpu_seconds(), steps.longest().count(), peak_mebibytes());
  std::fflush(stdout);
}

void measure_churn(LocalDaemon& daemon, Seconds period) {
  const StepWatch steps(daemon.loop());
  const double cpu_before = cpu_seconds();
  const std::size_t binds_before = daemon.churn().counts().binds;
  std::vector<Milliseconds> explains;
  std::vector<Milliseconds> scrapes;
  const double rate = daemon.rate_during(period, [&] {
    std::this_thread::sleep_for(kExplainPeriod);
    if (explains.size() % kExplainsPerScrape == 0) scrapes.push_back(time_to_fetch(daemon, "/ws/v1/metrics"));
    explains.push_back(time_to_fetch(daemon, "/api/v1/explain/pods/" + daemon.churn().waiting_pod()));
  });
  const Churn::Counts counts = daemon.churn().counts();
  fmt::print("Churn: {:.0f} pods a second, {:.0f} per CPU second\n", rate,
             static_cast<double>(counts.binds - binds_before) / (cpu_seconds() - cpu_before));
  fmt::print("At the end: {} pods run and {} wait, {} of them in gangs\n", counts.running, counts.waiting,
             counts.waiting_in_gangs);
  fmt::print("Longest step: {:.0f} ms\n", steps.longest().count());
  print_times("Explain", explains);
  print_times("Metrics", scrapes);
  fmt::print("Peak memory: {} MiB\n", peak_mebibytes());
  std::fflush(stdout);
}

}  // namespace
}  // namespace alicorn::bench

int main(int argc, char** argv) try {
  using namespace alicorn::bench;
  Options options;
  CLI::App command("Times the daemon in a large, full cluster in which jobs end and arrive all the time.");
  command.option_defaults()->always_capture_default();
  command.add_option("--nodes", options.size.nodes, "Nodes")->check(CLI::PositiveNumber);
  command.add_option("--pods", options.size.running, "Running pods")->check(CLI::PositiveNumber);
  command.add_option("--waiting", options.size.waiting, "Waiting pods")->check(CLI::PositiveNumber);
  command.add_option("--ends", options.size.ends_per_second, "The fewest pods that end each second");
  command.add_flag("--spare-room", options.size.has_spare_room, "Make the nodes so large that no pod is refused");
  command.add_option("--seconds", options.seconds, "How long the churn lasts")->check(CLI::PositiveNumber);
  CLI11_PARSE(command, argc, argv);
  // In the daemon one thread decodes all pods, and reuses the memory of those that have gone. Here two threads make
  // them, and each would keep a heap of its own.
  mallopt(M_ARENA_MAX, 1);
  LocalDaemon daemon(options.size);
  measure_start(daemon);
  measure_churn(daemon, Seconds(options.seconds));
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
