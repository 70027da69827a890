#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/replay/outcome.h"

namespace alicorn::cli {

struct SimulationRun {
  std::string name;  // The name of the run's queue file.
  sim::ReplayOutcome outcome;
};

struct SimulationResults {
  std::int64_t nodes = 0;
  std::int64_t jobs = 0;
  bool all_at_once = false;
  std::vector<SimulationRun> runs;  // There is at least one run. All list the same resources.
};

// One queue's outcome in every run. The outcome is null for a run in which the queue had no jobs.
struct QueueAcrossRuns {
  std::string path;
  std::vector<const sim::QueueOutcome*> in_run;
};

// Each queue comes just before its subtree.
std::vector<QueueAcrossRuns> queues_across_runs(const SimulationResults& results);

}  // namespace alicorn::cli
