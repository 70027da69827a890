#include "constraints/peers/pod_affinity.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace alicorn::constraints {

namespace {

using CountsList = std::vector<Census::Counts>;

void hold_affinity_tallies(const PeerRulesSpec& rules, HeldTallies& held, Census& census) {
  if (!held.affinity.empty() || !held.anti_affinity.empty()) return;
  // A pod counts for any affinity term only if it matches them all, whereas each anti-affinity term stands alone.
  std::vector<PodSelector> all_selectors(rules.affinity.size());
  std::ranges::transform(rules.affinity, all_selectors.begin(), &AffinityTerm::selector);
  for (const AffinityTerm& term : rules.affinity) {
    held.affinity.push_back(census.tally({.selectors = all_selectors, .topology_key = term.topology_key}));
  }
  for (const AffinityTerm& term : rules.anti_affinity) {
    held.anti_affinity.push_back(census.tally({.selectors = {term.selector}, .topology_key = term.topology_key}));
  }
}

CountsList counts_of(const std::vector<Tally>& tallies, Census& census, const Trial& trial) {
  CountsList counts(tallies.size());
  std::ranges::transform(tallies, counts.begin(), [&](const Tally& tally) { return census.counts(tally, trial); });
  return counts;
}

// Pods that want to be beside each other could never start, unless the first may go anywhere.
bool is_first_of_its_kind(const Occupant& pod, const CountsList& wanted, const Census& census) {
  const auto selects_itself = [&](const AffinityTerm& term) { return census.selects(term.selector, *pod.profile); };
  return std::ranges::all_of(wanted, &DomainCounts::all_zero) &&
         std::ranges::all_of(pod.rules->affinity, selects_itself);
}

bool any_beside(const CountsList& list, NodeId node) {
  return std::ranges::any_of(list, [&](const Census::Counts& counts) { return counts->beside(node) > 0; });
}

}  // namespace

NodeCheck prepare_pod_affinity(const Candidate& pod, Census& census, const Trial& trial) {
  if (pod.occupant.rules) hold_affinity_tallies(*pod.occupant.rules, pod.tallies, census);
  CountsList wanted = counts_of(pod.tallies.affinity, census, trial);
  CountsList shunned = counts_of(pod.tallies.anti_affinity, census, trial);
  CountsList repelling = census.repelling(pod.occupant.profile, trial);
  if (wanted.empty() && shunned.empty() && repelling.empty()) return {};

  const int needed = !wanted.empty() && is_first_of_its_kind(pod.occupant, wanted, census) ? 0 : 1;
  return [needed, wanted = std::move(wanted), shunned = std::move(shunned),
          repelling = std::move(repelling)](NodeId node) -> std::optional<Reason> {
    for (const Census::Counts& counts : wanted) {
      if (counts->beside(node).value_or(-1) < needed) return Reason::PodAffinity;
    }
    if (any_beside(shunned, node)) return Reason::PodAntiAffinity;
    return refuse_if(any_beside(repelling, node), Reason::OthersAntiAffinity);
  };
}

}  // namespace alicorn::constraints
