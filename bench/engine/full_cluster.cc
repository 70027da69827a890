// What it costs to start a pod when there is no room.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>

#include "base/check.h"
#include "objects.h"
#include "stage.h"

namespace alicorn::bench {
namespace {

constexpr std::size_t kFullNodes = 5'000;
constexpr Amount kPodsPerNode = 10;
constexpr std::size_t kRunning = kFullNodes * kPodsPerNode;

// One pod ends, one starts and one arrives. Turns come as fast as an API server could report them, and the time
// includes the work that the engine does once a second.
void full_turn(benchmark::State& state) {
  constexpr std::size_t kQueues = 20;
  constexpr auto kBetweenTurns = std::chrono::milliseconds(5);
  Stage stage(flat_queues(kQueues), make_nodes(kFullNodes, kPodsPerNode));
  std::size_t made = 0;
  const auto add_pod = [&] {
    stage.add(make_pod(made, made / 100, flat_leaf(made / 100 % kQueues)));
    ++made;
  };
  while (made < kRunning + state.range()) add_pod();
  stage.settle();
  stage.wait(std::chrono::minutes(1));
  stage.settle();
  for ([[maybe_unused]] auto iteration : state) {
    stage.wait(kBetweenTurns);
    stage.end_oldest_pod();
    add_pod();
    const Stage::Work work = stage.settle();
    check(work.binds == 1, "a turn did not start one pod");
    state.SetIterationTime(work.time.count());
  }
  state.SetItemsProcessed(state.iterations());
}

// One queue has the whole cluster, and the other asks for a part of its guarantee.
void reclaim(benchmark::State& state) {
  const std::size_t wanted = state.range();
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage(flat_queues(2, "", "resources: {guaranteed: {vcore: 10000}}"), make_nodes(kFullNodes, kPodsPerNode));
    for (std::size_t i = 0; i < kRunning; ++i) stage.add(make_pod(i, i / 100, flat_leaf(0)));
    stage.settle();
    for (std::size_t i = kRunning; i < kRunning + wanted; ++i) stage.add(make_pod(i, i / 100, flat_leaf(1)));
    stage.wait(std::chrono::minutes(1));
    const Stage::Work work = stage.settle();
    check(work.binds == wanted && work.deletes == wanted, "the queue did not reclaim what it asked for");
    state.SetIterationTime(work.time.count());
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}

BENCHMARK(full_turn)->Arg(100'000)->Iterations(2'000)->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(reclaim)->Arg(1'000)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace alicorn::bench
