#pragma once

#include <string>

#include "cli/simulation/results.h"

namespace alicorn::cli {

// Returns one HTML file, which has no script and loads nothing.
std::string simulation_page(const SimulationResults& results);

}  // namespace alicorn::cli
