#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "codec/json.h"
#include "model/node_filter.h"

// What pods ask of nodes, and the taints with which nodes refuse them.
namespace alicorn::codec {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";

std::vector<Requirement> requirements_in(Json list);
std::optional<std::vector<NodeSelectorTerm>> terms_of(Json node_selector);

// All but the required node.
NodeFilterSpec node_filter_of(Json pod_spec);
// The node that the DaemonSet controller has pinned a pod to, if any.
std::string_view pinned_node(Json pod_spec);

std::vector<Taint> taints_of(Json node_spec);

}  // namespace alicorn::codec
