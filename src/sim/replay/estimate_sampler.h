#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "sim/replay/outcome.h"

namespace alicorn::sim {

// Makes forecasts for jobs that have to wait when they come, as far as a budget of work goes. Each job that comes
// releases its share of the budget, so the sample spans the whole run.
class EstimateSampler {
 public:
  EstimateSampler(std::int64_t work, std::int64_t jobs) : work_(work), jobs_(jobs) {}

  void job_submitted(const std::string& id);
  void pod_bound(const PodSpec& pod, Instant now);
  void job_failed(const std::string& id) { newcomers_.erase(id); }
  // Call it when the engine has done all that it can at this moment.
  void sample(const Engine& engine);

  EstimateOutcome finish();

 private:
  std::int64_t work_;
  std::int64_t jobs_;
  std::int64_t jobs_submitted_ = 0;
  std::int64_t work_done_ = 0;
  absl::flat_hash_set<std::string> newcomers_;  // The jobs that came at this moment, and have not started.
  absl::flat_hash_map<std::string, Instant> expected_;
  std::vector<Duration> errors_;
  EstimateOutcome outcome_;
};

}  // namespace alicorn::sim
