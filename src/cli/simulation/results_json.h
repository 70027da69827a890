#pragma once

#include <string>

#include "cli/simulation/results.h"

namespace alicorn::cli {

// Writes version 1 of the format in docs/simulate.md, with a final newline.
std::string simulation_json(const SimulationResults& results);

}  // namespace alicorn::cli
