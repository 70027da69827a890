#pragma once

#include "cli/simulation/options.h"

namespace alicorn::cli {

// Returns the exit code.
int run_simulation(const SimulateOptions& options);

}  // namespace alicorn::cli
