#include "constraints/taints.h"

#include <algorithm>

namespace alicorn::constraints {

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& toleration) {
    return (toleration.key.empty() || toleration.key == taint.key) &&
           (!toleration.value || toleration.value == taint.value) &&
           (!toleration.effect || toleration.effect == taint.effect);
  });
}

void Taints::add(NodeId node, const std::vector<Taint>& taints) {
  for (const Taint& taint : taints) nodes_[taint].add(node);
}

void Taints::remove(NodeId node, const std::vector<Taint>& taints) {
  for (const Taint& taint : taints) {
    SparseNodeSet& nodes = nodes_[taint];
    nodes.remove(node);
    if (nodes.empty()) nodes_.erase(taint);
  }
}

NodeSet Taints::repelling(const std::vector<Toleration>& tolerations) const {
  NodeSet repelling;
  for (const auto& [taint, nodes] : nodes_) {
    if (!tolerates(tolerations, taint)) repelling |= nodes;
  }
  return repelling;
}

}  // namespace alicorn::constraints
