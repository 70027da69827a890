#include "constraints/peers/host_ports.h"

#include <absl/container/flat_hash_set.h>

namespace alicorn::constraints {

namespace {

// A pod may ask for a thousand ports, and its node may have more, so they are not compared in pairs.
class WantedPorts {
 public:
  explicit WantedPorts(const std::vector<HostPort>& ports) : exactly_(ports.begin(), ports.end()) {
    for (const HostPort& port : ports) on_some_address_.insert(on_all_addresses(port));
  }

  // Addresses compare as text, so "::" stands for no other.
  bool clash_with(const HostPort& taken) const {
    if (taken.address.empty()) return on_some_address_.contains(taken);
    return exactly_.contains(taken) || exactly_.contains(on_all_addresses(taken));
  }

 private:
  static HostPort on_all_addresses(const HostPort& port) { return {.port = port.port, .protocol = port.protocol}; }

  absl::flat_hash_set<HostPort> exactly_;
  absl::flat_hash_set<HostPort> on_some_address_;  // Without their addresses.
};

}  // namespace

NodeCheck HostPorts::prepare(const Candidate& pod, const Trial& trial) const {
  const std::vector<HostPort>* ports = ports_of(pod.constraints);
  if (ports == nullptr) return {};
  return [this, wanted = WantedPorts(*ports), &trial](NodeId node) {
    const auto is_wanted = [&](const HostPort& taken) { return wanted.clash_with(taken); };
    return refuse_if(taken_.any_on(node, trial, is_wanted), Reason::HostPort);
  };
}

}  // namespace alicorn::constraints
