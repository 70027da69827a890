#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/state/node.h"

namespace alicorn::engine {

// Some nodes, divided by the values of some labels, with the number of members that each part has room for.
class DomainTree {
 public:
  struct Domain {
    const std::string* value = nullptr;  // Null for the root, and for the nodes that lack the label.
    std::vector<Node*> nodes;
    std::int64_t slots = 0;
    std::vector<Domain> children;  // In the order of their first nodes.
  };
  // Room in a domain of this level counts only in whole slices.
  struct Slicing {
    std::string_view label;
    std::int64_t size = 1;
  };
  using Slots = absl::FunctionRef<std::int64_t(const Node&)>;

  DomainTree(std::vector<std::string_view> labels, std::vector<Node*> nodes, Slots slots, Slicing slicing);

  std::size_t height() const { return labels_.size(); }
  // The root is at 0. So is a label that does not divide the tree.
  std::size_t depth_of(std::string_view label) const;
  std::vector<const Domain*> at_depth(std::size_t depth) const;
  // The node need not be in the tree. Null if no node of its domain is.
  const Domain* around(const Node& node, std::size_t depth) const;

  // All of the domain's nodes, in the order in which so many members should fill them: the roomiest parts first, and
  // last the tightest that takes the rest. That uses few parts at every level, and leaves large ones whole.
  std::vector<Node*> fill_order(const Domain& domain, std::int64_t members) const;

 private:
  void divide(Domain& domain, std::size_t depth, Slicing slicing);
  void append_in_fill_order(const Domain& domain, std::int64_t members, std::vector<Node*>& order) const;

  std::vector<std::string_view> labels_;
  std::vector<std::int64_t> slots_;  // By NodeId.
  Domain root_;
};

}  // namespace alicorn::engine
