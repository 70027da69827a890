// How fast a new engine takes in a backlog and places all of it.

#include <benchmark/benchmark.h>

#include <cstddef>
#include <memory>

#include "base/check.h"
#include "objects.h"
#include "stage.h"
#include "storage.h"

namespace alicorn::bench {
namespace {

constexpr std::size_t kNodes = 5'000;
constexpr std::size_t kPods = 10'000;
constexpr std::size_t kFewApplications = 20;
constexpr std::size_t kManyApplications = 2'000;

// `prepare` gives a stage on which this many pods have just arrived.
template <typename Prepare>
void time_placing(benchmark::State& state, std::size_t pods, const Prepare& prepare) {
  for ([[maybe_unused]] auto iteration : state) {
    const Stage::Work work = prepare()->settle();
    check(work.binds == pods, "a benchmark left pods waiting");
    state.SetIterationTime(work.time.count());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pods));
}

// `edit` gets each pod and its number.
template <typename Edit>
void time_two_queues(benchmark::State& state, Amount cores, std::size_t applications, const Edit& edit) {
  time_placing(state, kPods, [&] {
    auto stage = std::make_unique<Stage>(flat_queues(2), make_nodes(state.range(), cores));
    for (std::size_t i = 0; i < kPods; ++i) {
      PodSpec pod = make_pod(i, i % applications, flat_leaf(i % 2));
      edit(pod, i);
      stage->add(std::move(pod));
    }
    return stage;
  });
}

void two_queues(benchmark::State& state) {
  time_two_queues(state, 3, 2, [](PodSpec&, std::size_t) {});
}

void own_shapes(benchmark::State& state) {
  time_two_queues(state, 3, 2,
                  [](PodSpec& pod, std::size_t i) { pod.requests.edit()["memory"] -= static_cast<Amount>(i); });
}

void anti_affinity(benchmark::State& state) {
  time_two_queues(state, 3, state.range(1), [](PodSpec& pod, std::size_t) {
    pod.peer_rules.edit().anti_affinity = {{.selector = own_application(pod), .topology_key = kHostLabel}};
  });
}

void zone_spread(benchmark::State& state) {
  time_two_queues(state, 3, state.range(1), [](PodSpec& pod, std::size_t) {
    pod.peer_rules.edit().spread = {{.selector = own_application(pod), .topology_key = kZoneLabel}};
  });
}

// There are as many pods as nodes, and each takes the disk of one.
void local_volumes(benchmark::State& state) {
  const std::size_t pods = state.range();
  time_placing(state, pods, [&] {
    const std::vector<NodeSpec> nodes = make_nodes(pods, 3);
    auto stage = std::make_unique<Stage>(flat_queues(1), nodes);
    for (Fact& fact : local_disks(nodes)) stage->tell(std::move(fact));
    for (std::size_t i = 0; i < pods; ++i) {
      PodSpec pod = make_pod(i, i, flat_leaf(0));
      stage->tell(claim_disk(pod));
      stage->add(std::move(pod));
    }
    return stage;
  });
}

// The pods that are timed take the cores from 95% to 97.5% in use.
void binpacking(benchmark::State& state) {
  constexpr Amount kCores = 32;
  const std::size_t to_fill = state.range() * kCores * 4 / 5;  // A mixed pod has 1.25 cores on average.
  const std::size_t running = to_fill * 95 / 100;
  time_placing(state, to_fill / 40, [&] {
    auto stage = std::make_unique<Stage>(flat_queues(2, "nodesortpolicy: {type: binpacking}"),
                                         make_nodes(state.range(), kCores));
    for (std::size_t i = 0; i < running + to_fill / 40; ++i) {
      if (i == running) stage->settle();
      PodSpec pod = make_pod(i, i / 100, flat_leaf(i / 100 % 2));
      give_mixed_size(pod, i);
      stage->add(std::move(pod));
    }
    return stage;
  });
}

void deep_tree(benchmark::State& state) {
  time_placing(state, kDeepPodsPerNode * state.range(), [&] { return deep_stage(state.range()); });
}

void timed_by_stage(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(two_queues)->Arg(kNodes)->Apply(timed_by_stage);
BENCHMARK(own_shapes)->Arg(kNodes)->Apply(timed_by_stage);
BENCHMARK(anti_affinity)->ArgsProduct({{kNodes}, {kFewApplications, kManyApplications}})->Apply(timed_by_stage);
BENCHMARK(zone_spread)->ArgsProduct({{kNodes}, {kFewApplications, kManyApplications}})->Apply(timed_by_stage);
BENCHMARK(local_volumes)->Arg(200)->Arg(2'000)->Arg(20'000)->Iterations(1)->Apply(timed_by_stage);
BENCHMARK(binpacking)->Arg(kNodes)->Iterations(1)->Apply(timed_by_stage);
BENCHMARK(deep_tree)->Arg(kNodes)->Arg(10 * kNodes)->Iterations(1)->Apply(timed_by_stage);

}  // namespace
}  // namespace alicorn::bench
