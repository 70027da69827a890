// How much memory the engine holds.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <chrono>
#include <cstddef>
#include <string>

#include "base/check.h"
#include "objects.h"
#include "stage.h"

namespace alicorn::bench {
namespace {

double heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// All that is held once the pods run, with their specs and their share of nodes, queues, applications and records.
void held_memory(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    const double before = heap_in_use();
    const auto stage = deep_stage(state.range());
    const std::size_t pods = stage->settle().binds;
    stage->show_pods_bound();
    stage->settle();
    state.counters["bytes_per_pod"] = (heap_in_use() - before) / static_cast<double>(pods);
  }
}

// Of 50,000 running pods, the oldest 500 end each second, and 5 new applications of 100 start. Finished applications
// are kept up to a number, so the heap should grow at first, and then stop.
void steady(benchmark::State& state) {
  constexpr std::size_t kRunning = 50'000;
  constexpr std::size_t kEachSecond = 500;
  const std::size_t pods = state.range();
  for ([[maybe_unused]] auto iteration : state) {
    const double before = heap_in_use();
    Stage stage(deep_queues(), make_nodes(5'000, 48));
    for (std::size_t made = 1; made <= pods; ++made) {
      if (made > kRunning) stage.end_oldest_pod();
      PodSpec pod = make_pod(made, made / 100, deep_leaf(made / 100));
      give_mixed_size(pod, made / 100);
      stage.add(std::move(pod));
      if (made % kEachSecond != 0) continue;
      stage.wait(std::chrono::seconds(1));
      check(stage.settle().binds == kEachSecond, "a steady cluster left pods waiting");
      if (made % (pods / 5) != 0) continue;
      state.counters["MiB_at_" + std::to_string(100 * made / pods) + "%"] = (heap_in_use() - before) / (1 << 20);
    }
  }
}

BENCHMARK(held_memory)->Arg(5'000)->Arg(50'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(steady)->Arg(10'000'000)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace alicorn::bench
