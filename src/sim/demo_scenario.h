#pragma once

#include <memory>

#include "config/configuration.h"
#include "sim/simulation.h"

namespace alicorn::sim {

// A small company's cluster, on which ETL, machine learning and notebooks together ask for more than there is.
Scenario demo_scenario(int scale = 1);
std::shared_ptr<const Configuration> demo_configuration(int scale = 1);

}  // namespace alicorn::sim
