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

// A node counts only if it has the keys of all the constraints. One that a policy leaves out could not take the pod
// anyway, so it needs no domain.
void watch_spread_counters(const Candidate& pod, PodLabelIndex& pod_labels) {
  if (!pod.counters.spread.empty()) return;
  const std::vector<SpreadConstraint>& constraints = pod.constraints.rules->spread;
  std::vector<std::string> keys(constraints.size());
  std::ranges::transform(constraints, keys.begin(), &SpreadConstraint::topology_key);
  for (const SpreadConstraint& constraint : constraints) {
    pod.counters.spread.push_back(
        pod_labels.counter({.selectors = {constraint.selector},
                            .topology_key = constraint.topology_key,
                            .skips_terminating = true,
                            .required_keys = keys,
                            .matching = constraint.honours_affinity ? pod.filter : NodeFilter(),
                            .tolerating = constraint.honours_taints ? pod.filter : NodeFilter()}));
  }
}

}  // namespace

NodeCheck prepare_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial) {
  if (!pod.constraints.rules || pod.constraints.rules->spread.empty()) return {};
  watch_spread_counters(pod, pod_labels);

  std::vector<SkewLimit> limits(pod.counters.spread.size());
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
