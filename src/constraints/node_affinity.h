#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <vector>

#include "constraints/node_set.h"
#include "model/node.h"
#include "model/node_filter.h"

namespace alicorn::constraints {

// For one node, what NodeAffinity answers for all.
bool matches(const NodeSelectorTerm& term, const NodeSpec& node);
bool matches_labels(const std::vector<Requirement>& requirements, const NodeSpec& node);

// The node selector and required node affinity, answered for all nodes at once from a set of nodes per label.
class NodeAffinity {
 public:
  void add(NodeId node, const NodeSpec& spec);
  void remove(NodeId node, const NodeSpec& spec);

  const NodeSet& all() const { return all_; }
  NodeSet matching(const NodeFilterSpec& filter) const;
  NodeSet matching_any(const std::vector<NodeSelectorTerm>& terms) const;
  NodeSet with_key(const std::string& key) const;
  NodeSet named(const std::string& name) const;
  std::optional<NodeId> id_of(const std::string& name) const {
    const auto found = names_.find(name);
    return found == names_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  struct Label {
    SparseNodeSet nodes;
    absl::flat_hash_map<std::string, SparseNodeSet> by_value;
  };

  NodeSet matching_label(const Requirement& requirement) const;
  NodeSet matching_field(const Requirement& requirement) const;
  NodeSet with_value_in(const std::string& key, const std::vector<std::string>& values) const;
  NodeSet with_number_beyond(const Requirement& requirement) const;
  NodeSet all_but(const NodeSet& nodes) const;

  NodeSet all_;
  absl::flat_hash_map<std::string, Label> labels_;
  absl::flat_hash_map<std::string, NodeId> names_;
};

}  // namespace alicorn::constraints
