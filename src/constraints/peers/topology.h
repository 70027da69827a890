#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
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
  const NodeSet& nodes() const { return nodes_; }  // Those that are in a domain.
  std::uint32_t domain_count() const { return domain_count_; }

 private:
  std::vector<std::optional<std::uint32_t>> domains_;  // By NodeId.
  NodeSet nodes_;
  std::uint32_t domain_count_ = 0;
};

// Making a topology reads every node, and most jobs ask for the same few. So each is kept until a node changes, or
// until unused ones pile up.
class Topologies {
 public:
  explicit Topologies(const NodeFilters& known) : known_(known) {}
  std::shared_ptr<const Topology> of(const std::string& key, const NodeSet& nodes);

 private:
  void drop_outdated_and_unused();

  const NodeFilters& known_;
  absl::flat_hash_map<std::pair<std::string, NodeSet>, std::shared_ptr<const Topology>> kept_;
  std::uint64_t nodes_version_ = 0;
  std::size_t last_in_use_ = 0;
};

}  // namespace alicorn::constraints
