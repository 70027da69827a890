#include "constraints/peers/topology_spread.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace alicorn::constraints {

namespace {

struct SkewLimit {
  Census::Counts counts;
  std::int64_t most = 0;  // That a domain may hold before this pod joins it.
};

// A node counts only if it has the keys of all the constraints. One that a policy leaves out could not take the pod
// anyway, so it needs no domain.
void hold_spread_tallies(const Candidate& pod, Census& census) {
  if (!pod.tallies.spread.empty()) return;
  const std::vector<SpreadConstraint>& constraints = pod.occupant.rules->spread;
  std::vector<std::string> keys(constraints.size());
  std::ranges::transform(constraints, keys.begin(), &SpreadConstraint::topology_key);
  for (const SpreadConstraint& constraint : constraints) {
    pod.tallies.spread.push_back(census.tally({.selectors = {constraint.selector},
                                               .topology_key = constraint.topology_key,
                                               .skips_terminating = true,
                                               .required_keys = keys,
                                               .matching = constraint.honours_affinity ? pod.filter : NodeFilter(),
                                               .tolerating = constraint.honours_taints ? pod.filter : NodeFilter()}));
  }
}

}  // namespace

NodeCheck prepare_topology_spread(const Candidate& pod, Census& census, const Trial& trial) {
  if (!pod.occupant.rules || pod.occupant.rules->spread.empty()) return {};
  hold_spread_tallies(pod, census);

  std::vector<SkewLimit> limits(pod.tallies.spread.size());
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const SpreadConstraint& constraint = pod.occupant.rules->spread[i];
    Census::Counts counts = census.counts(pod.tallies.spread[i], trial);
    const std::int64_t least = std::cmp_less(counts->domain_count(), constraint.min_domains) ? 0 : counts->least();
    const int itself = census.selects(constraint.selector, *pod.occupant.profile) ? 1 : 0;
    limits[i] = {.counts = std::move(counts), .most = least + constraint.max_skew - itself};
  }
  return [limits = std::move(limits)](NodeId node) -> std::optional<Reason> {
    for (const auto& [counts, most] : limits) {
      const std::optional<int> count = counts->beside(node);
      if (!count) return Reason::SpreadLabelMissing;
      if (*count > most) return Reason::Spread;
    }
    return std::nullopt;
  };
}

}  // namespace alicorn::constraints
