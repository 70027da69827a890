// What it costs to start a large gang that requires one block of a large cluster.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <vector>

#include "base/check.h"
#include "objects.h"
#include "stage.h"

namespace alicorn::bench {
namespace {

constexpr std::size_t kFabricNodes = 10'000;
constexpr std::size_t kNodesPerBlock = 2'000;
constexpr Amount kCoresPerNode = 8;
constexpr std::size_t kMembers = 1'024;

Stage fabric_stage() {
  std::vector<NodeSpec> nodes = make_nodes(kFabricNodes, kCoresPerNode);
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].labels["block"] = fmt::format("block-{}", i / kNodesPerBlock);
  return {flat_queues(2, "", "resources: {guaranteed: {vcore: 10000}}"),
          nodes,
          {{"alicorn.topology.levels", "block,rack"}}};
}

// Each member asks for a whole node.
void add_gang(Stage& stage, std::size_t number, std::size_t members, std::size_t queue,
              const TopologyRequest& topology) {
  constexpr std::size_t kFirstNumber = 1'000'000;
  for (std::size_t rank = 0; rank < members; ++rank) {
    PodSpec pod = make_pod(kFirstNumber + (number * kMembers) + rank, kFirstNumber + number, flat_leaf(queue));
    give_cores(pod, kCoresPerNode);
    join_pod_group(pod, rank, members, topology);
    stage.add(std::move(pod));
  }
}

// The time runs from the arrival of its pods to their last bind. With the argument 1, each 16 ranks need one rack.
void start_large_gang(benchmark::State& state, Stage& stage, bool preempts) {
  stage.settle();
  TopologyRequest topology{.required = {.label = "block"}};
  if (state.range() != 0) topology.slices = {{.label = kRackLabel, .size = kNodesPerRack}};
  add_gang(stage, kFabricNodes, kMembers, 1, topology);
  stage.wait(std::chrono::minutes(1));
  const Stage::Work work = stage.settle();
  check(work.binds == kMembers && (work.deletes != 0) == preempts, "the gang did not start as it should");
  state.SetIterationTime(work.time.count());
  state.counters["victims"] = static_cast<double>(work.deletes);
}

void gang_in_free_room(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage = fabric_stage();
    for (std::size_t i = 0; i < 200; ++i)
      add_gang(stage, i, 1 + (i % kNodesPerRack), 0, {.required = {.label = kRackLabel}});
    start_large_gang(state, stage, /*preempts=*/false);
  }
}

void gang_preempts_pods(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage = fabric_stage();
    for (std::size_t i = 0; i < kFabricNodes * kCoresPerNode; ++i) stage.add(make_pod(i, i / 100, flat_leaf(0)));
    start_large_gang(state, stage, /*preempts=*/true);
  }
}

void gang_preempts_gangs(benchmark::State& state) {
  constexpr std::size_t kVictimMembers = 10;
  for ([[maybe_unused]] auto iteration : state) {
    Stage stage = fabric_stage();
    for (std::size_t i = 0; i < kFabricNodes / kVictimMembers; ++i) add_gang(stage, i, kVictimMembers, 0, {});
    start_large_gang(state, stage, /*preempts=*/true);
  }
}

void once_with_and_without_slices(benchmark::internal::Benchmark* bench) {
  bench->ArgName("slices")->DenseRange(0, 1)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(gang_in_free_room)->Apply(once_with_and_without_slices);
BENCHMARK(gang_preempts_pods)->Apply(once_with_and_without_slices);
BENCHMARK(gang_preempts_gangs)->Apply(once_with_and_without_slices);

}  // namespace
}  // namespace alicorn::bench
