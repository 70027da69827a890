#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "json/json.h"
#include "model/node_filter.h"

// What pods ask of nodes, and the taints with which nodes refuse them.
namespace alicorn::codec {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

std::vector<Requirement> requirements_in(Json list);
NodeSelectorTerm term_of(Json term);
std::optional<std::vector<NodeSelectorTerm>> terms_of(Json node_selector);

// Reads everything but the required node, which comes from pinned_node().
NodeFilterSpec node_filter_of(Json pod_spec);
// Returns the node that the DaemonSet controller has pinned a pod to, or an empty name.
std::string_view pinned_node(Json pod_spec);

// Leaves out those that can match no taint.
std::vector<Toleration> tolerations_in(Json list);
// Returns the taints of a node's spec or of a device that keep pods off it.
std::vector<Taint> taints_of(Json holder);
std::vector<Taint> soft_taints_of(Json node_spec);

}  // namespace alicorn::codec
