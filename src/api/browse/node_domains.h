#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/view.h"

namespace alicorn::api::browse {

// The nodes that agree in one level of the topology, and in all the wider ones.
struct NodeDomain {
  std::string name;  // Those levels' values, as "zone-1 / rack-2". Empty for the nodes that lack the level's label.
  std::vector<RowIndex> nodes;
};

// In the order of their names, with rack-2 before rack-10, and the unnamed one last. The level is a node label, which
// need not be a configured one. With none, all nodes are in the unnamed domain.
std::vector<NodeDomain> domains_of(const ClusterView& view, std::span<const RowIndex> nodes, std::string_view level);

// The narrowest configured level at which some nodes share a domain. Empty if there is none.
std::string_view default_level_of(const ClusterView& view);

}  // namespace alicorn::api::browse
