#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/laws/heard.h"
#include "model/view.h"

namespace alicorn::test {

// Each rule, worked out for one pod and one node from nothing but the specs.
bool all_hold(const std::vector<Requirement>& requirements, const StringMap& labels);
bool any_holds(const std::optional<std::vector<NodeSelectorTerm>>& terms, const NodeSpec& node);
bool naively_passes_filter(const PodSpec& pod, const NodeSpec& node);
bool naively_suits_peers(const ClusterView& view, const Heard& heard, const PodSpec& pod, const NodeSpec& node);
// Unset if the volumes keep the pod off the node.
std::optional<std::vector<VolumeChoice>> naive_volumes(const ClusterView& view, const StorageObjects& storage,
                                                       const PodSpec& pod, const NodeSpec& node);

}  // namespace alicorn::test
