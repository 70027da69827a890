// What it costs to start a pod when there is no room.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <utility>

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

Fact exhausted_budget_over(const PodSpec& pod) {
  return DisruptionBudgetSeen{std::make_shared<const DisruptionBudgetSpec>(DisruptionBudgetSpec{
      .namespace_name = kNamespace, .name = pod.membership->application_id, .selector = own_application(pod).labels})};
}

// One queue has the whole cluster, and the other asks for a part of its guarantee. The second argument is how many of
// the 500 running applications have a disruption budget that allows nothing.
void reclaim(benchmark::State& state) {
  const std::size_t wanted = state.range();
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage(flat_queues(2, "", "resources: {guaranteed: {vcore: 10000}}"), make_nodes(kFullNodes, kPodsPerNode));
    for (std::size_t i = 0; i < kRunning; ++i) {
      PodSpec pod = make_pod(i, i / 100, flat_leaf(0));
      if (i % 100 == 0 && std::cmp_less(i / 100, state.range(1))) stage.tell(exhausted_budget_over(pod));
      stage.add(std::move(pod));
    }
    stage.settle();
    for (std::size_t i = kRunning; i < kRunning + wanted; ++i) stage.add(make_pod(i, i / 100, flat_leaf(1)));
    stage.wait(std::chrono::minutes(1));
    const Stage::Work work = stage.settle();
    check(work.binds == wanted && work.deletes == wanted, "the queue did not reclaim what it asked for");
    state.SetIterationTime(work.time.count());
    state.counters["longest_step_ms"] = 1000 * work.longest_step.count();
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}

// So many pod groups arrive together at 100 nodes, and pods end one at a time until all have started.
void gangs_at_once(benchmark::State& state) {
  constexpr std::size_t kMostMembers = 16;
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage(flat_queues(4), make_nodes(100, kPodsPerNode));
    std::size_t pods = 0;
    for (std::size_t gang = 0; std::cmp_less(gang, state.range()); ++gang) {
      const std::size_t members = 2 + (gang * 7 % (kMostMembers - 1));
      for (std::size_t rank = 0; rank < members; ++rank) {
        PodSpec pod = make_pod(pods++, gang, flat_leaf(gang % 4));
        give_cores(pod, 2 + static_cast<Amount>(gang % 3));
        join_pod_group(pod, rank, members);
        stage.add(std::move(pod));
      }
    }
    Stage::Work work = stage.settle();
    for (std::size_t ended = 0; ended < pods; ++ended) {
      stage.end_oldest_pod();
      work += stage.run_for(std::chrono::milliseconds(10));
    }
    check(work.binds == pods, "a gang did not start");
    state.SetIterationTime(work.time.count());
    state.counters["pods"] = static_cast<double>(pods);
  }
}

BENCHMARK(full_turn)->Arg(100'000)->Iterations(2'000)->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(reclaim)
    ->ArgsProduct({{1'000}, {0, 400, 500}})
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(gangs_at_once)
    ->RangeMultiplier(10)
    ->Range(100, 10'000)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace alicorn::bench
