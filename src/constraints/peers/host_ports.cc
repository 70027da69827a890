#include "constraints/peers/host_ports.h"

#include <algorithm>

namespace alicorn::constraints {

namespace {

// Addresses compare as text, so "::" stands for no other.
bool clash(const HostPort& a, const HostPort& b) {
  return a.port == b.port && a.protocol == b.protocol &&
         (a.address.empty() || b.address.empty() || a.address == b.address);
}

}  // namespace

NodeCheck HostPorts::prepare(const Candidate& pod, const Trial& trial) const {
  const std::vector<HostPort>* wanted = ports_of(pod.occupant);
  if (wanted == nullptr) return {};
  return [this, wanted, &trial](NodeId node) {
    const auto is_wanted = [&](const HostPort& taken) {
      return std::ranges::any_of(*wanted, [&](const HostPort& port) { return clash(port, taken); });
    };
    return refuse_if(taken_.any_on(node, trial, is_wanted), Reason::HostPort);
  };
}

}  // namespace alicorn::constraints
