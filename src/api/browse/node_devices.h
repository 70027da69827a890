#pragma once

#include <string_view>

#include "api/json.h"
#include "model/view.h"

namespace alicorn::api::browse {

// The resource that counts most of the node's GPUs or other accelerators, lost ones too. Empty if it has none.
std::string_view gpu_resource_of(const NodeRow& node);

// The names of all that some node has, or has lost.
json::array node_resources_part(const ClusterView& view);
// Each extended resource of the node, with the pods that hold some of it.
json::array extended_resources_part(const ClusterView& view, const NodeRow& node);
// The node's own devices of dynamic resource allocation, and those on the network that its pods have.
json::object devices_part(const ClusterView& view, const NodeRow& node);

}  // namespace alicorn::api::browse
