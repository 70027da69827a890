#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/replay/outcome.h"

namespace alicorn::cli {

struct SimulationRun {
  std::string name;  // Of its queue file.
  sim::Outcome outcome;
};

struct SimulationResults {
  std::int64_t nodes = 0;
  std::int64_t jobs = 0;
  bool all_at_once = false;
  std::vector<SimulationRun> runs;  // At least one. All list the same resources.
};

// One queue in every run. It is null in those where the queue had no jobs.
struct QueueAcrossRuns {
  std::string path;
  std::vector<const sim::QueueOutcome*> in_run;
};

// Each comes just before its subtree.
std::vector<QueueAcrossRuns> queues_across_runs(const SimulationResults& results);

}  // namespace alicorn::cli
