#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "config/configuration.h"
#include "engine/engine.h"
#include "sim/replay/outcome.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {

struct ReplayOptions {
  bool all_at_once = false;
  bool ignores_limits = false;
  bool keeps_job_times = false;
  Duration until = kLongestTime;   // It must not exceed kLongestTime.
  std::int64_t estimate_work = 0;  // What all forecasts together may take, in facts and decisions.
  // Called after each step of the engine.
  std::function<void(const Engine& engine, Duration now, const JobCounts& jobs)> after_step;
  // Called once the engine has done all that it can at one moment.
  std::function<void(const Engine& engine)> at_rest;
};

// Runs the engine against a simulated cluster, in which writes take no time, until nothing more can happen.
// The workload's levels, if it has any, replace those of the configuration.
ReplayOutcome replay(const Workload& workload, std::shared_ptr<const Configuration> configuration,
                     const ReplayOptions& options = {});

// Returns a configuration without limits. A job goes to the queue that it names, or else to one for its namespace.
std::shared_ptr<const Configuration> open_queues();

}  // namespace alicorn::sim
