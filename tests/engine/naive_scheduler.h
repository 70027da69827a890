#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/view.h"

namespace alicorn::test {

// The scheduler as the documentation describes it. For each decision it adds up all usage from the pods, sorts
// everything and scans every node. It reads settings and pods from the view, and none of the engine's totals.
// Returns its next decisions, at most `limit`, each as "pod node".
std::vector<std::string> naive_decisions(ClusterView view, std::size_t limit);

}  // namespace alicorn::test
