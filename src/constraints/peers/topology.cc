#include "constraints/peers/topology.h"

#include <string_view>

namespace alicorn::constraints {

Topology::Topology(const std::string& key, const NodeSet& nodes, const NodeFilters& known) {
  absl::flat_hash_map<std::string_view, std::uint32_t> by_value;
  nodes.for_each([&](NodeId node) {
    const std::string* value = find_value(known.spec_of(node)->labels, key);
    if (value == nullptr) return;
    const auto [domain, is_new] = by_value.try_emplace(*value, domain_count_);
    if (is_new) ++domain_count_;
    domains_.resize(index_of(node) + 1);
    domains_.back() = domain->second;
    nodes_.add(node);
  });
}

std::shared_ptr<const Topology> Topologies::of(const std::string& key, const NodeSet& nodes) {
  drop_outdated_and_unused();
  std::shared_ptr<const Topology>& topology = kept_[{key, nodes}];
  if (!topology) topology = std::make_shared<const Topology>(key, nodes, known_);
  return topology;
}

void Topologies::drop_outdated_and_unused() {
  constexpr std::size_t kSpare = 16;
  if (std::exchange(nodes_version_, known_.version()) != known_.version()) kept_.clear();
  // Unused ones are dropped only as the table doubles, or a pod with many keys would cost their square.
  if (kept_.size() < (2 * last_in_use_) + kSpare) return;
  absl::erase_if(kept_, [](const auto& entry) { return entry.second.use_count() == 1; });
  last_in_use_ = kept_.size();
}

}  // namespace alicorn::constraints
