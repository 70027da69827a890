#pragma once

#include <string>

#include "workload/json.h"

namespace alicorn::workload {

// A sentence that names the pod's hard constraints that we cannot evaluate. Empty if it has none.
std::string unsupported_constraints(Json pod_spec);

}  // namespace alicorn::workload
