#pragma once

#include "constraints/node_set.h"
#include "constraints/taints.h"
#include "model/node.h"
#include "model/node_filter.h"

namespace alicorn::constraints {

// As in kube-scheduler, a pod passes a cordon if it tolerates the taint that stands for one.
class Cordons {
 public:
  void add(NodeId node, const NodeSpec& spec) {
    if (spec.cordoned) cordoned_.add(node);
  }
  void remove(NodeId node) { cordoned_.remove(node); }

  NodeSet closed_to(const NodeFilterSpec& filter) const {
    return tolerates(filter.tolerations, {.key = "node.kubernetes.io/unschedulable"}) ? NodeSet() : cordoned_;
  }

 private:
  NodeSet cordoned_;
};

}  // namespace alicorn::constraints
