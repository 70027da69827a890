#include "constraints/peers/domain_counts.h"

namespace alicorn::constraints {

void DomainCounts::add(NodeId node, int pods) {
  const std::optional<std::uint32_t> domain = topology_->domain_of(node);
  if (!domain) return;
  int& count = counts_[*domain];
  if (count > 0 && --domains_with_[count] == 0) domains_with_.erase(count);
  count += pods;
  if (count > 0) ++domains_with_[count];
  if (count == 0) counts_.erase(*domain);
}

}  // namespace alicorn::constraints
