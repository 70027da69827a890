#pragma once

#include <string>

#include "cli/simulation/results.h"

namespace alicorn::cli {

// Version 1 of the format in docs/simulate.md, with a line end.
std::string simulation_json(const SimulationResults& results);

}  // namespace alicorn::cli
