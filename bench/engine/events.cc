// What an event costs in each scene: one pod ends and one job arrives, once a second.

#include <absl/container/flat_hash_map.h>
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>
#include <cstddef>

#include "base/check.h"
#include "scenes.h"

namespace alicorn::bench {
namespace {

// Those before the timed ones outlast the delay of preemption.
constexpr std::size_t kUntimedEvents = 40;
constexpr std::size_t kTimedEvents = 60;
static_assert(kUntimedEvents + kTimedEvents < kMostLaterJobs);

struct Cost {
  Seconds of_event{};
  Seconds of_forecast{};
  Seconds longest_step{};  // From the first job's arrival on.
  std::size_t binds = 0;
  int steps_for_urgent_pod = 0;
};

int steps_until_bound(Stage& stage, const PodSpec& pod) {
  stage.add(pod);
  for (int steps = 1;; ++steps) {
    check(steps < 1000, "the urgent pod does not start");
    stage.step();
    if (stage.has_bound(pod)) return steps;
  }
}

Cost cost_of(const Scene& scene, std::size_t size) {
  constexpr std::size_t kJobsInBatch = 100;
  Stage stage = scene.prepare(size);
  stage.settle();
  Stage::Work untimed;
  std::size_t jobs = 0;
  while (jobs < size) {
    scene.add_job(stage, jobs++);
    if (jobs % kJobsInBatch == 0) untimed += stage.settle();
  }
  const auto cause_event = [&] {
    stage.end_oldest_pod();
    scene.add_job(stage, jobs++);
  };
  Stage::Work timed;
  for (std::size_t event = 0; event < kUntimedEvents + kTimedEvents; ++event) {
    cause_event();
    (event < kUntimedEvents ? untimed : timed) += stage.run_for(std::chrono::seconds(1));
  }
  cause_event();
  return {.of_event = timed.time / kTimedEvents,
          .of_forecast = stage.forecast(),
          .longest_step = std::max(untimed.longest_step, timed.longest_step),
          .binds = timed.binds,
          .steps_for_urgent_pod = steps_until_bound(stage, urgent_pod())};
}

Seconds event_among_equal_pods(std::size_t size) {
  static absl::flat_hash_map<std::size_t, Seconds> by_size;
  if (!by_size.contains(size)) by_size[size] = cost_of(scenes().front(), size).of_event;
  return by_size[size];
}

void time_events(benchmark::State& state, const Scene& scene) {
  for ([[maybe_unused]] auto iteration : state) {
    const Cost cost = cost_of(scene, state.range());
    state.SetIterationTime(cost.of_event.count());
    state.counters["times_equal_pods"] = cost.of_event / event_among_equal_pods(state.range());
    state.counters["longest_step_ms"] = 1000 * cost.longest_step.count();
    state.counters["forecast_ms"] = 1000 * cost.of_forecast.count();
    state.counters["binds"] = static_cast<double>(cost.binds);
    state.counters["urgent_steps"] = cost.steps_for_urgent_pod;
  }
}

[[maybe_unused]] const bool kScenesRegistered = [] {
  for (const Scene& scene : scenes()) {
    benchmark::RegisterBenchmark(fmt::format("scene/{}", scene.name).c_str(), time_events, scene)
        ->Arg(2'000)
        ->Arg(20'000)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace alicorn::bench
