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
bool is_selected(const NodeFilterSpec& filter, const NodeSpec& node);
bool is_tolerated(const NodeFilterSpec& filter, const Taint& taint);
bool share_domain(const std::string& key, const NodeSpec& a, const NodeSpec& b);
bool naively_selects(const Heard& heard, const PodSelector& selector, const PodSpec& other);
bool naively_passes_filter(const PodSpec& pod, const NodeSpec& node);
bool naively_suits_peers(const ClusterView& view, const Heard& heard, const PodSpec& pod, const NodeSpec& node);
// Unset if the volumes keep the pod off the node.
std::optional<std::vector<VolumeChoice>> naive_volumes(const ClusterView& view, const StorageObjects& storage,
                                                       const PodSpec& pod, const NodeSpec& node);

}  // namespace alicorn::test
