#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "constraints/node_set.h"
#include "constraints/peers/topology.h"

namespace alicorn::constraints {

// How many pods of some kind each domain holds.
class DomainCounts {
 public:
  explicit DomainCounts(std::shared_ptr<const Topology> topology) : topology_(std::move(topology)) {}

  void add(NodeId node, int pods);

  // Unset for a node in no domain.
  std::optional<int> beside(NodeId node) const {
    const std::optional<std::uint32_t> domain = topology_->domain_of(node);
    if (!domain) return std::nullopt;
    const auto count = counts_.find(*domain);
    return count == counts_.end() ? 0 : count->second;
  }
  std::optional<std::uint32_t> domain_of(NodeId node) const { return topology_->domain_of(node); }
  const Topology& topology() const { return *topology_; }
  const absl::flat_hash_map<std::uint32_t, int>& by_domain() const { return counts_; }
  bool all_zero() const { return counts_.empty(); }
  int least() const { return all_zero() || counts_.size() < domain_count() ? 0 : domains_with_.begin()->first; }
  std::size_t domain_count() const { return topology_->domain_count(); }

 private:
  std::shared_ptr<const Topology> topology_;
  absl::flat_hash_map<std::uint32_t, int> counts_;  // Without zeros: a small job is on few of many hosts.
  absl::btree_map<int, std::size_t> domains_with_;  // For each count above zero, how many domains have it.
};

}  // namespace alicorn::constraints
