#pragma once

#include <absl/container/btree_map.h>

#include <vector>

#include "constraints/node_set.h"
#include "model/node.h"
#include "model/node_filter.h"

namespace alicorn::constraints {

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint);

// Taints and tolerations, answered for all nodes at once from a set of nodes per taint.
class Taints {
 public:
  void add(NodeId node, const std::vector<Taint>& taints);
  void remove(NodeId node, const std::vector<Taint>& taints);

  // The nodes with a taint that none of the tolerations covers.
  NodeSet repelling(const std::vector<Toleration>& tolerations) const;

 private:
  absl::btree_map<Taint, SparseNodeSet> nodes_;
};

}  // namespace alicorn::constraints
