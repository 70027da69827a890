#include "constraints/peers/topology_spread.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace alicorn::constraints {

namespace {

struct SkewLimit {
  PodLabelIndex::Counts counts;
  std::int64_t most = 0;  // How many pods a domain may hold before this one joins it.
};

}  // namespace

// A node counts only if it has the keys of all the constraints. One that a policy leaves out could not take the pod
// anyway, so it needs no domain.
std::vector<DomainCounter> spread_counters(const std::vector<SpreadConstraint>& constraints, const NodeFilter& filter,
                                           PodLabelIndex& pod_labels) {
  std::vector<std::string> keys(constraints.size());
  std::ranges::transform(constraints, keys.begin(), &SpreadConstraint::topology_key);
  std::vector<DomainCounter> counters;
  counters.reserve(constraints.size());
  for (const SpreadConstraint& constraint : constraints) {
    counters.push_back(pod_labels.counter({.selectors = {constraint.selector},
                                           .topology_key = constraint.topology_key,
                                           .skips_terminating = true,
                                           .required_keys = keys,
                                           .matching = constraint.honours_affinity ? filter : NodeFilter(),
                                           .tolerating = constraint.honours_taints ? filter : NodeFilter()}));
  }
  return counters;
}

const std::vector<DomainCounter>& watch_spread(const Candidate& pod, PodLabelIndex& pod_labels) {
  if (pod.counters.spread.empty())
    pod.counters.spread = spread_counters(pod.constraints.rules->spread, pod.filter, pod_labels);
  return pod.counters.spread;
}

NodeCheck prepare_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial) {
  if (!pod.constraints.rules || pod.constraints.rules->spread.empty()) return {};
  std::vector<SkewLimit> limits(watch_spread(pod, pod_labels).size());
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const SpreadConstraint& constraint = pod.constraints.rules->spread[i];
    PodLabelIndex::Counts counts = pod_labels.counts(pod.counters.spread[i], trial);
    const std::int64_t least = std::cmp_less(counts->domain_count(), constraint.min_domains) ? 0 : counts->least();
    const int itself = pod_labels.selects(constraint.selector, *pod.constraints.profile) ? 1 : 0;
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
