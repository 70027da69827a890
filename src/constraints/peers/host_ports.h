#pragma once

#include <vector>

#include "constraints/node_items.h"
#include "constraints/rule.h"

namespace alicorn::constraints {

class HostPorts {
 public:
  void apply(const Move& move) { taken_.apply(move); }
  NodeCheck prepare(const Candidate& pod, const Trial& trial) const;

 private:
  static const std::vector<HostPort>* ports_of(const PodConstraints& pod) {
    return pod.rules && !pod.rules->host_ports.empty() ? &pod.rules->host_ports : nullptr;
  }

  NodeItems<HostPort, ports_of> taken_;
};

}  // namespace alicorn::constraints
