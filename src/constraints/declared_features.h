#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "constraints/node_set.h"
#include "model/node.h"

namespace alicorn::constraints {

// A kubelet rejects a pod that needs a feature which its node does not declare.
class DeclaredFeatures {
 public:
  void add(NodeId node, const NodeSpec& spec) {
    for (const std::string& feature : spec.declared_features) nodes_[feature].add(node);
  }
  void remove(NodeId node, const NodeSpec& spec) {
    for (const std::string& feature : spec.declared_features) nodes_[feature].remove(node);
  }

  // Those of `nodes` that declare every feature.
  NodeSet declaring(const std::vector<std::string>& features, NodeSet nodes) const {
    for (const std::string& feature : features) {
      const auto found = nodes_.find(feature);
      if (found == nodes_.end()) return {};
      nodes &= found->second;
    }
    return nodes;
  }

 private:
  absl::flat_hash_map<std::string, NodeSet> nodes_;
};

}  // namespace alicorn::constraints
