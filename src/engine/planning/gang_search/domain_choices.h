#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/planning/gang_search/gang_trial.h"
#include "engine/search/domain_tree.h"
#include "engine/search/member_sets.h"
#include "engine/search/node_index.h"

namespace alicorn::engine {

// The domains among some nodes that a set of members could go to, in the order in which to try them.
class DomainChoices {
 public:
  using Domains = std::vector<const DomainTree::Domain*>;

  DomainChoices(const MemberSet& set, std::span<Node* const> nodes, NodeIndex& index, const GangTrial& placed);

  const DomainTree& tree() const { return tree_; }

  // The narrowest level first, and in it the domain with the least room that takes `wanted` members. Then, for the case
  // that none does, the roomiest of the widest level that is allowed.
  Domains tightest_first(std::int64_t wanted) const;
  // Those of the preferred level and then of the required one. The first keeps the order of the nodes.
  Domains in_order() const;
  Domains least_room_first() const;
  // Those that hold the node, from the narrowest to the widest that is allowed.
  Domains around(const Node& anchor) const;
  // Of the required level. Null if no node has its label.
  const DomainTree::Domain* roomiest(NodeIndex& index) const;

  // What so many resources come to in members of the set's commonest size.
  std::int64_t members_in(const Resources& resources) const;

 private:
  Domains at_asked_levels(bool by_room) const;
  bool could_take_all(const DomainTree::Domain& domain) const { return domain.slots >= typical_count_; }

  std::int64_t typical_count_ = 0;
  const Pod& typical_;  // One of the largest pod set. Room is counted in such pods.
  DomainTree tree_;
  std::size_t required_depth_;
  std::size_t preferred_depth_;
};

}  // namespace alicorn::engine
