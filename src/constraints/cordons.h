#pragma once

#include "constraints/node_set.h"
#include "constraints/taints.h"
#include "model/node.h"
#include "model/node_filter.h"

namespace alicorn::constraints {

// As in YuniKorn, and unlike kube-scheduler, tolerating a cordon is not enough: only a DaemonSet's pod gets past one.
class Cordons {
 public:
  void add(NodeId node, const NodeSpec& spec) {
    if (spec.cordoned) cordoned_.add(node);
  }
  void remove(NodeId node) { cordoned_.remove(node); }

  NodeSet closed_to(const NodeFilterSpec& filter) const {
    const bool exempt =
        !filter.required_node.empty() && tolerates(filter.tolerations, {.key = "node.kubernetes.io/unschedulable"});
    return exempt ? NodeSet() : cordoned_;
  }

 private:
  NodeSet cordoned_;
};

}  // namespace alicorn::constraints
