// What a client that fetches the state dump in a loop costs the scheduler.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>
#include <vector>

#include "daemon/local_daemon.h"

namespace alicorn::bench {
namespace {

struct Options {
  ClusterSize size = {.nodes = 5'000, .running = 150'000, .waiting = 1'000, .has_spare_room = true};
  double seconds = 10;
  std::size_t rounds = 5;
};

void measure(const Options& options) {
  LocalDaemon daemon(options.size);
  daemon.start();

  const Seconds period(options.seconds);
  const auto rest = [&] { std::this_thread::sleep_for(period); };
  rest();
  fmt::print("{} pods on {} nodes\n", daemon.churn().counts().running, options.size.nodes);
  std::vector<double> ratios;
  ratios.reserve(options.rounds);
  for (std::size_t round = 0; round < options.rounds; ++round) {
    std::size_t dumps = 0;
    std::int64_t bytes = 0;
    const double alone = daemon.rate_during(period, rest);
    const double loaded = daemon.rate_during(period, [&] {
      bytes = daemon.fetch("/debug/fullstatedump");
      ++dumps;
    });
    ratios.push_back(loaded / alone);
    fmt::print("{:.0f} pods a second alone, {:.0f} beside {} dumps of {} MiB: {:.2f}\n", alone, loaded, dumps,
               bytes >> 20, ratios.back());
    std::fflush(stdout);
  }
  std::ranges::sort(ratios);
  fmt::print("Rate with the client over the rate without: median {:.2f}, range {:.2f} to {:.2f}\n",
             ratios[ratios.size() / 2], ratios.front(), ratios.back());
}

}  // namespace
}  // namespace alicorn::bench

int main(int argc, char** argv) try {
  alicorn::bench::Options options;
  CLI::App command("Times scheduling with and without a client that fetches the state dump in a loop.");
  command.option_defaults()->always_capture_default();
  command.add_option("--pods", options.size.running, "Running pods")->check(CLI::PositiveNumber);
  command.add_option("--nodes", options.size.nodes, "Nodes")->check(CLI::PositiveNumber);
  command.add_option("--seconds", options.seconds, "The least length of each turn")->check(CLI::PositiveNumber);
  command.add_option("--rounds", options.rounds, "Pairs of turns")->check(CLI::PositiveNumber);
  CLI11_PARSE(command, argc, argv);
  alicorn::bench::measure(options);
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
