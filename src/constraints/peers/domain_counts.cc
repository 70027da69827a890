#include "constraints/peers/domain_counts.h"

#include <absl/container/flat_hash_map.h>

#include <string_view>

namespace alicorn::constraints {

Topology::Topology(const std::string& key, const NodeSet& nodes, const NodeFilters& known) {
  absl::flat_hash_map<std::string_view, std::uint32_t> by_value;
  nodes.for_each([&](NodeId node) {
    const std::string* value = known.spec_of(node)->labels.find(key);
    if (value == nullptr) return;
    const auto [domain, is_new] = by_value.try_emplace(*value, domain_count_);
    if (is_new) ++domain_count_;
    domains_.resize(index_of(node) + 1);
    domains_.back() = domain->second;
  });
}

void DomainCounts::add(NodeId node, int pods) {
  const std::optional<std::uint32_t> domain = topology_->domain_of(node);
  if (!domain) return;
  int& count = counts_[*domain];
  if (count > 0) {
    --occupied_;
    if (--domains_with_[count] == 0) domains_with_.erase(count);
  }
  count += pods;
  if (count > 0) {
    ++occupied_;
    ++domains_with_[count];
  }
}

}  // namespace alicorn::constraints
