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
  std::vector<std::string> errors;  // The errors of all files. If there are any, the other fields are incomplete.
};

SimulationInputs read_simulation_inputs(const SimulateOptions& options);

}  // namespace alicorn::cli
