#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/simulation/options.h"
#include "config/configuration.h"
#include "sim/workloads/workload.h"

namespace alicorn::cli {

struct NamedQueues {
  std::string name;
  std::shared_ptr<const Configuration> configuration;
};

struct SimulationInputs {
  sim::Workload workload;
  std::vector<NamedQueues> queues;
  std::vector<std::string> notes;
  std::vector<std::string> errors;  // Of all files. With any, the rest is incomplete.
};

SimulationInputs read_simulation_inputs(const SimulateOptions& options);

}  // namespace alicorn::cli
