#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/state/application.h"
#include "engine/state/node.h"

// Which members of a gang must, or would rather, share a domain of the network.
namespace alicorn::engine {

// The configured node labels, widest first.
using TopologyLevels = std::vector<std::string>;

// Pods of one application with the same number ask for the same. 0 is for one that asks for nothing.
std::size_t topology_class_of(const Pod& pod);

// The label of the level in one domain of which all these members must be. Empty if there is none.
std::string_view level_required_by_all(std::span<Pod* const> members, const TopologyLevels& levels);

// The labels whose values name a domain of that level. Racks of different blocks may have one name, so for a configured
// level those are all the levels down to it.
std::vector<std::string_view> labels_down_to(std::string_view level, const TopologyLevels& levels);
// The values of those labels, with slashes between them. Empty if the node lacks the level's own.
std::string domain_name(const Node& node, std::string_view level, const TopologyLevels& levels);

struct MemberSet {
  std::string_view required;  // Node labels. Either may be empty.
  std::string_view preferred;
  std::int64_t full_size = 0;      // Of a new slice or sub-group, some of whose members may come later.
  std::vector<Pod*> waiting;       // By rank.
  std::vector<const Pod*> placed;  // With those that are about to be.
  // Each waiting member is also in one of these two.
  std::vector<MemberSet> subsets;
  std::vector<Pod*> rest;

  // The node of the placed member that is nearest in rank to the waiting ones. Null if they are free to choose.
  const Node* anchor() const;
};

// The set of all `waiting` pods, which belong to one application. Its subsets are those that ask for topology.
MemberSet member_sets_of(std::vector<Pod*> waiting, const TopologyLevels& levels);

// Whether these placements keep every member in the domains that it requires.
bool meets_required_topology(std::span<const Placement> placements, const TopologyLevels& levels);

}  // namespace alicorn::engine
