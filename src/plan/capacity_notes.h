#pragma once

#include <string>
#include <vector>

#include "model/view.h"

namespace alicorn::plan {

// Notes on what the queue file counts on and the nodes lack: whole resources, and room for all the guarantees.
std::vector<std::string> capacity_notes(const ClusterView& view);

}  // namespace alicorn::plan
