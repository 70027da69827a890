#include "costliest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <ranges>
#include <string>
#include <vector>

#include "harness/random/random_changes.h"
#include "harness/random/script.h"

namespace alicorn::test {
namespace {

constexpr std::size_t kEventsInRun = 300;

// One change, and the second after it.
struct Event {
  std::string line;
  Scenario::Cost cost;
};

struct Run {
  std::uint64_t seed = 0;
  std::size_t pods = 0;
  double mean_seconds = 0;
  Event costliest;
  Event with_longest_step;
};

Run play_large_run(std::uint64_t seed, std::size_t nodes) {
  Dice dice(seed);
  Mix mix = draw_mix(dice);
  mix.nodes = nodes;
  std::string last_line;
  Script script(
      [&](const std::string& line) {
        if (!line.starts_with("=>")) last_line = line;
      },
      Scrutiny::None);
  for (const char* line : {"mode no-waits", "mode recreate-victims", "mode manual-steps"}) script.say({line});
  RandomChanges changes(script, dice, mix);
  script.say({"end manual-steps"});

  Run run{.seed = seed};
  for (std::size_t number = 0; number < kEventsInRun; ++number) {
    script.take_cost();
    changes.make_one();
    Event event{.line = last_line};
    changes.let_others_work();
    script.say({"sleep 1s"});
    event.cost = script.take_cost();
    run.mean_seconds += event.cost.processor_time.count() / kEventsInRun;
    if (event.cost.processor_time > run.costliest.cost.processor_time) run.costliest = event;
    if (event.cost.longest_step > run.with_longest_step.cost.longest_step) run.with_longest_step = event;
  }
  run.pods = script.cluster().pods().size();
  return run;
}

void print(const Run& run) {
  fmt::print("Seed {}: {} pods, {:.1f} ms an event\n", run.seed, run.pods, 1000 * run.mean_seconds);
  fmt::print("  costliest event {:.0f} ms, {} visits: {}\n", 1000 * run.costliest.cost.processor_time.count(),
             run.costliest.cost.work, run.costliest.line);
  fmt::print("  longest step {:.0f} ms: {}\n", 1000 * run.with_longest_step.cost.longest_step.count(),
             run.with_longest_step.line);
  std::fflush(stdout);
}

}  // namespace

void find_costliest_events(std::uint64_t first_seed, std::uint64_t seeds, std::size_t nodes) {
  std::vector<Run> runs;
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed)
    print(runs.emplace_back(play_large_run(seed, nodes)));
  std::ranges::sort(runs, std::greater(), &Run::mean_seconds);
  fmt::print("\nThe median run takes {:.1f} ms an event. The costliest are:\n",
             1000 * runs[runs.size() / 2].mean_seconds);
  std::ranges::for_each(runs | std::views::take(3), print);
}

}  // namespace alicorn::test
