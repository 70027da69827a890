#pragma once

#include <vector>

#include "harness/laws/naive_room.h"

// Brute force, for a few nodes and a few pods. Every view must have its nominees in place.
namespace alicorn::test {

// Whether the pods, taken in some order, all find nodes. `only_on` may name the one node for each.
bool all_can_start(ClusterView view, const Heard& heard, const std::vector<RowIndex>& pods, const HoldTest& binds,
                   const std::vector<RowIndex>& only_on = {});

// Every set of these candidates that lets the pod onto the node, and that has no victim to spare.
std::vector<std::vector<RowIndex>> needed_victims(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                                                  RowIndex node, const std::vector<RowIndex>& candidates);

// Takes a placed pod off its node.
void remove_from_node(ClusterView& view, RowIndex pod);

}  // namespace alicorn::test
