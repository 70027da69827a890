#pragma once

#include <absl/container/btree_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "constraints/node_filters.h"
#include "constraints/node_set.h"

namespace alicorn::constraints {

// Groups nodes into domains by the value of one label.
class Topology {
 public:
  // Nodes outside `nodes`, and those without the label, are in no domain.
  Topology(const std::string& key, const NodeSet& nodes, const NodeFilters& known);

  std::optional<std::uint32_t> domain_of(NodeId node) const {
    return index_of(node) < domains_.size() ? domains_[index_of(node)] : std::nullopt;
  }
  std::uint32_t domain_count() const { return domain_count_; }

 private:
  std::vector<std::optional<std::uint32_t>> domains_;  // By NodeId.
  std::uint32_t domain_count_ = 0;
};

// How many pods of some kind each domain holds.
class DomainCounts {
 public:
  explicit DomainCounts(std::shared_ptr<const Topology> topology)
      : topology_(std::move(topology)), counts_(topology_->domain_count()) {}

  void add(NodeId node, int pods);

  // Unset for a node in no domain.
  std::optional<int> beside(NodeId node) const {
    const std::optional<std::uint32_t> domain = topology_->domain_of(node);
    return domain ? std::optional(counts_[*domain]) : std::nullopt;
  }
  bool all_zero() const { return occupied_ == 0; }
  int least() const { return occupied_ == 0 || occupied_ < counts_.size() ? 0 : domains_with_.begin()->first; }
  std::size_t domain_count() const { return counts_.size(); }

 private:
  std::shared_ptr<const Topology> topology_;
  std::vector<int> counts_;
  absl::btree_map<int, std::size_t> domains_with_;  // For each count above zero, how many domains have it.
  std::size_t occupied_ = 0;
};

}  // namespace alicorn::constraints
