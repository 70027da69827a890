#include "cli/simulation/results.h"

#include <absl/strings/str_split.h>

#include <cstddef>
#include <map>
#include <utility>

namespace alicorn::cli {

std::vector<QueueAcrossRuns> queues_across_runs(const SimulationResults& results) {
  std::map<std::vector<std::string>, QueueAcrossRuns> by_levels;
  for (std::size_t run = 0; run < results.runs.size(); ++run) {
    for (const sim::QueueOutcome& queue : results.runs[run].outcome.queues) {
      const std::vector<std::string> levels = absl::StrSplit(queue.path, '.');
      QueueAcrossRuns& across = by_levels[levels];
      across.path = queue.path;
      across.in_run.resize(results.runs.size());
      across.in_run[run] = &queue;
    }
  }
  std::vector<QueueAcrossRuns> queues;
  queues.reserve(by_levels.size());
  for (auto& [levels, across] : by_levels) queues.push_back(std::move(across));
  return queues;
}

}  // namespace alicorn::cli
