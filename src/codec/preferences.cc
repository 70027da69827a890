#include "codec/preferences.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "codec/node_filter.h"
#include "codec/peer_rules.h"

namespace alicorn::codec {
namespace {

std::int32_t weight_of(Json entry) {
  constexpr std::int64_t kHighestWeight = 100;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(entry["weight"].integer(), 0, kHighestWeight));
}

void add_preferred_pods(Json affinity, std::int32_t sign, const PodSpec& pod, PreferencesSpec& preferences) {
  for (const Json entry : affinity[kPreferredTerms].items()) {
    if (weight_of(entry) == 0) continue;
    preferences.pods.push_back(
        {.weight = sign * weight_of(entry), .term = affinity_term_of(entry["podAffinityTerm"], pod)});
  }
}

}  // namespace

PreferencesSpec preferences_of(Json pod_spec, const PodSpec& pod) {
  const Json affinity = pod_spec["affinity"];
  PreferencesSpec preferences;
  add_preferred_pods(affinity["podAffinity"], 1, pod, preferences);
  add_preferred_pods(affinity["podAntiAffinity"], -1, pod, preferences);
  if (!pod.ours) return preferences;

  for (const Json entry : affinity["nodeAffinity"][kPreferredTerms].items()) {
    NodeSelectorTerm term = term_of(entry["preference"]);
    // An empty term matches no node.
    if (weight_of(entry) == 0 || term == NodeSelectorTerm()) continue;
    preferences.nodes.push_back({.weight = weight_of(entry), .term = std::move(term)});
  }
  for (const Json entry : pod_spec["topologySpreadConstraints"].items()) {
    if (is_soft_spread(entry)) preferences.spread.push_back(spread_constraint_of(entry, pod));
  }
  return preferences;
}

}  // namespace alicorn::codec
