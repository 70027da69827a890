#pragma once

#include <vector>

#include "engine/state/state.h"
#include "model/view.h"

namespace alicorn::engine {

// The devices that slices publish for this node alone. Those on the network would repeat for every node.
std::vector<DeviceRow> device_rows_of(const Node& node, State& state);
// Those of a placed pod's claims that have been given devices.
std::vector<ClaimRow> claim_rows_of(const Pod& pod, State& state);

}  // namespace alicorn::engine
