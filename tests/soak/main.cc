// Plays random runs until the engine breaks a law, and then prints a short scenario that breaks it too.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "costliest.h"
#include "harness/random/random_run.h"
#include "soak/replay.h"
#include "soak/sandbox.h"
#include "soak/tally.h"

namespace alicorn::test {
namespace {

constexpr std::string_view kSeedHeading = "# Seed ";
constexpr std::uint64_t kSeedsBetweenReports = 5000;

// No two runs that start a second apart share a seed.
std::uint64_t fresh_seed() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

struct Options {
  std::uint64_t from = fresh_seed();
  std::uint64_t seeds = 10'000;
  bool keep_going = false;
  bool whole = false;
  bool prints = false;
  std::size_t costliest_on_nodes = 0;
  std::string replay;
};

class Soak {
 public:
  explicit Soak(const Options& options) : options_(options), end_(options.from + options.seeds) {}

  bool play_seeds() {
    fmt::print("Playing {} seeds from {}\n", options_.seeds, options_.from);
    std::map<std::string, std::size_t> failures;
    for (std::uint64_t first = options_.from; failures.empty() || options_.keep_going;) {
      const std::optional<std::string> failure = sandbox_.run([&] { play_from(first); }, Sandbox::Errors::Shown);
      if (!failure) break;
      const Lines lines = sandbox_.lines();
      const std::uint64_t seed = std::stoull(lines.front().substr(kSeedHeading.size()));
      fmt::print("Seed {} fails: {}\n", seed, *failure);
      if (++failures[law_of(*failure)] == 1 && !options_.keep_going) print_scenario(lines, *failure);
      first = seed + 1;
    }
    if (failures.empty()) fmt::print("No law was broken\n");
    return failures.empty();
  }

  bool replay_file() {
    Lines lines;
    std::ifstream file(options_.replay);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return print_replay(lines);
  }

 private:
  void play_from(std::uint64_t first) {
    Tally tally;
    for (std::uint64_t seed = first; seed < end_; ++seed) {
      sandbox_.start_page();
      sandbox_.write(fmt::format("{}{}", kSeedHeading, seed));
      Script script([&](const std::string& line) {
        sandbox_.write(line);
        tally.count_line(line);
        if (options_.prints) fmt::print("{}\n", line);
      });
      play_random_run(script, seed);
      for (const Record& record : script.scenario().records()) tally.count(record);
      if (const std::uint64_t played = seed + 1 - options_.from; played % kSeedsBetweenReports == 0) {
        fmt::print("{} seeds played\n", played);
        std::fflush(stdout);
      }
    }
    if (first == options_.from) tally.print();
  }

  void print_scenario(const Lines& lines, const std::string& failure) {
    fmt::print("\n");
    if (print_replay(options_.whole ? lines : shrink_failure(sandbox_, lines, failure))) {
      fmt::print("# It did not fail again, so the engine is not deterministic.\n");
    }
  }

  bool print_replay(const Lines& lines) {
    const Replay again = replay(sandbox_, lines, Sandbox::Errors::Shown);
    for (const std::string& line : again.transcript) fmt::print("{}\n", line);
    if (again.failure) fmt::print("# Here {}\n", *again.failure);
    return !again.failure;
  }

  const Options& options_;
  std::uint64_t end_;
  Sandbox sandbox_;
};

}  // namespace
}  // namespace alicorn::test

int main(int argc, char** argv) {
  alicorn::test::Options options;
  CLI::App app("Plays random runs against the engine. docs/testing.md describes them.");
  app.add_option("--from", options.from, "The first seed; by default, a fresh one");
  app.add_option("--seeds", options.seeds, "How many to play")->check(CLI::PositiveNumber)->capture_default_str();
  app.add_flag("--keep-going", options.keep_going, "List every seed that fails, and print no scenario");
  app.add_flag("--whole", options.whole, "Print a failing scenario as it was, without shrinking it");
  app.add_flag("--print", options.prints, "Print every run, to compare what two builds decide");
  app.add_option("--costliest", options.costliest_on_nodes,
                 "Check no laws, and find the costliest events on so many nodes");
  app.add_option("--replay", options.replay, "Play the one story in this file instead, and print what the engine does")
      ->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);

  if (options.costliest_on_nodes != 0) {
    alicorn::test::find_costliest_events(options.from, options.seeds, options.costliest_on_nodes);
    return 0;
  }
  alicorn::test::Soak soak(options);
  const bool passed = options.replay.empty() ? soak.play_seeds() : soak.replay_file();
  return passed ? 0 : 1;
}
