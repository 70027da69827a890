#pragma once

#include <memory>

#include "config/configuration.h"
#include "sim/simulation.h"

namespace alicorn::sim {

// A small company's cluster, on which ETL, machine learning and notebooks together ask for more than there is.
Scenario demo_scenario();
std::shared_ptr<const Configuration> demo_configuration();

}  // namespace alicorn::sim
