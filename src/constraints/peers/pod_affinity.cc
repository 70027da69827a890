#include "constraints/peers/pod_affinity.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace alicorn::constraints {

namespace {

using CountsList = std::vector<PodLabelIndex::Counts>;

void watch_affinity_counters(const PeerRulesSpec& rules, WatchedCounters& watched, PodLabelIndex& pod_labels) {
  if (!watched.affinity.empty() || !watched.anti_affinity.empty()) return;
  // A pod counts for any affinity term only if it matches them all, whereas each anti-affinity term stands alone.
  std::vector<PodSelector> all_selectors(rules.affinity.size());
  std::ranges::transform(rules.affinity, all_selectors.begin(), &AffinityTerm::selector);
  for (const AffinityTerm& term : rules.affinity) {
    watched.affinity.push_back(pod_labels.counter({.selectors = all_selectors, .topology_key = term.topology_key}));
  }
  for (const AffinityTerm& term : rules.anti_affinity) {
    watched.anti_affinity.push_back(
        pod_labels.counter({.selectors = {term.selector}, .topology_key = term.topology_key}));
  }
}

CountsList counts_of(const std::vector<DomainCounter>& counters, PodLabelIndex& pod_labels, const Trial& trial) {
  CountsList counts(counters.size());
  std::ranges::transform(counters, counts.begin(),
                         [&](const DomainCounter& counter) { return pod_labels.counts(counter, trial); });
  return counts;
}

// Pods that want to be beside each other could never start, unless the first may go anywhere.
bool is_first_of_its_kind(const PodConstraints& pod, const CountsList& wanted, const PodLabelIndex& pod_labels) {
  const auto selects_itself = [&](const AffinityTerm& term) { return pod_labels.selects(term.selector, *pod.profile); };
  return std::ranges::all_of(wanted, &DomainCounts::all_zero) &&
         std::ranges::all_of(pod.rules->affinity, selects_itself);
}

auto lack_of_peers(const PodConstraints& pod, CountsList wanted, const PodLabelIndex& pod_labels) {
  const int needed = !wanted.empty() && is_first_of_its_kind(pod, wanted, pod_labels) ? 0 : 1;
  return [needed, wanted = std::move(wanted)](NodeId node) {
    return std::ranges::any_of(wanted, [&](const auto& counts) { return counts->beside(node).value_or(-1) < needed; });
  };
}

bool any_beside(const CountsList& list, NodeId node) {
  return std::ranges::any_of(list, [&](const PodLabelIndex::Counts& counts) { return counts->beside(node) > 0; });
}

}  // namespace

NodeCheck prepare_pod_affinity(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial) {
  if (pod.constraints.rules) watch_affinity_counters(*pod.constraints.rules, pod.counters, pod_labels);
  CountsList wanted = counts_of(pod.counters.affinity, pod_labels, trial);
  CountsList shunned = counts_of(pod.counters.anti_affinity, pod_labels, trial);
  CountsList repelling = pod_labels.repelling(pod.constraints.profile, trial);
  if (wanted.empty() && shunned.empty() && repelling.empty()) return {};

  return [lacks_peers = lack_of_peers(pod.constraints, std::move(wanted), pod_labels), shunned = std::move(shunned),
          repelling = std::move(repelling)](NodeId node) -> std::optional<Reason> {
    if (lacks_peers(node)) return Reason::PodAffinity;
    if (any_beside(shunned, node)) return Reason::PodAntiAffinity;
    return refuse_if(any_beside(repelling, node), Reason::OthersAntiAffinity);
  };
}

NodeCheck prepare_affinity_without_preemptors(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial) {
  if (!pod_labels.has_preemptors() || !pod.constraints.rules || pod.constraints.rules->affinity.empty()) return {};
  WatchedCounters& watched = pod.counters;
  watch_affinity_counters(*pod.constraints.rules, watched, pod_labels);
  while (watched.affinity_without_preemptors.size() < watched.affinity.size()) {
    DomainCounterKey key = *watched.affinity[watched.affinity_without_preemptors.size()];
    key.skips_preemptors = true;
    watched.affinity_without_preemptors.push_back(pod_labels.counter(std::move(key)));
  }
  CountsList wanted = counts_of(watched.affinity_without_preemptors, pod_labels, trial);
  return [lacks_peers = lack_of_peers(pod.constraints, std::move(wanted), pod_labels)](NodeId node) {
    return refuse_if(lacks_peers(node), Reason::PodAffinity);
  };
}

bool closes_all_nodes(const Candidate& pod, const NodeSet& nodes, PodLabelIndex& pod_labels) {
  watch_affinity_counters(*pod.constraints.rules, pod.counters, pod_labels);
  const Trial none;
  const auto fills_every_domain = [&](const DomainCounter& counter) {
    const PodLabelIndex::Counts counts = pod_labels.counts(counter, none);
    return counts->least() > 0 && nodes.is_within(counts->topology().nodes());
  };
  if (std::ranges::any_of(pod.counters.anti_affinity, fills_every_domain)) return true;
  const CountsList wanted = counts_of(pod.counters.affinity, pod_labels, none);
  return std::ranges::any_of(wanted, &DomainCounts::all_zero) &&
         !is_first_of_its_kind(pod.constraints, wanted, pod_labels);
}

}  // namespace alicorn::constraints
