#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/node_filter.h"

namespace alicorn {

// All requirements must hold, so an empty one matches everything.
using LabelSelector = std::vector<Requirement>;

inline LabelSelector matching_nothing() { return {{.op = Operator::Unknown}}; }

struct PodSelector {
  LabelSelector labels;
  // A pod's namespace must be listed, or be selected.
  std::vector<std::string> namespaces;
  LabelSelector namespace_labels = matching_nothing();

  bool operator==(const PodSelector&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PodSelector& v) {
    return Hash::combine(std::move(hash), v.labels, v.namespaces, v.namespace_labels);
  }
};

struct AffinityTerm {
  PodSelector selector;
  std::string topology_key;

  bool operator==(const AffinityTerm&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const AffinityTerm& v) {
    return Hash::combine(std::move(hash), v.selector, v.topology_key);
  }
};

struct SpreadConstraint {
  PodSelector selector;
  std::string topology_key;
  std::int32_t max_skew = 1;
  std::int32_t min_domains = 1;
  bool honours_affinity = true;
  bool honours_taints = false;

  bool operator==(const SpreadConstraint&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const SpreadConstraint& v) {
    return Hash::combine(std::move(hash), v.selector, v.topology_key, v.max_skew);
  }
};

struct HostPort {
  std::int32_t port = 0;
  std::string protocol = "TCP";
  std::string address;  // Empty for all of the node's.

  bool operator==(const HostPort&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const HostPort& v) {
    return Hash::combine(std::move(hash), v.port, v.protocol, v.address);
  }
};

// What a pod requires of the other pods around it.
struct PeerRulesSpec {
  std::vector<HostPort> host_ports;
  std::vector<AffinityTerm> affinity;
  std::vector<AffinityTerm> anti_affinity;
  std::vector<SpreadConstraint> spread;

  bool operator==(const PeerRulesSpec&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PeerRulesSpec& v) {
    return Hash::combine(std::move(hash), v.host_ports, v.affinity, v.anti_affinity, v.spread);
  }
};

}  // namespace alicorn
