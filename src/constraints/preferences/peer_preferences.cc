#include "constraints/preferences/peer_preferences.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "constraints/peers/topology_spread.h"

namespace alicorn::constraints {
namespace {

// Terms with one topology key are added up first, so that the work is not the product of the terms and the nodes.
std::vector<std::int64_t> sums_beside(const std::vector<WeightedCounts>& terms, std::span<const NodeId> nodes) {
  absl::flat_hash_map<const Topology*, std::vector<std::int64_t>> tables;
  for (const auto& [counts, weight] : terms) {
    std::vector<std::int64_t>& by_domain = tables[&counts->topology()];
    by_domain.resize(counts->domain_count());
    for (const auto& [domain, count] : counts->by_domain()) by_domain[domain] += std::int64_t{weight} * count;
  }
  std::vector<std::int64_t> sums(nodes.size());
  for (const auto& [topology, by_domain] : tables) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (const std::optional<std::uint32_t> domain = topology->domain_of(nodes[i])) sums[i] += by_domain[*domain];
    }
  }
  return sums;
}

// In floating point, so that it rounds as kube-scheduler's does.
std::vector<std::int64_t> affinity_scores(const std::vector<WeightedCounts>& terms, std::span<const NodeId> feasible) {
  std::vector<std::int64_t> scores = sums_beside(terms, feasible);
  const auto [least, most] = std::ranges::minmax(scores);
  for (std::int64_t& score : scores) {
    const double share = most == least ? 0 : static_cast<double>(score - least) / static_cast<double>(most - least);
    score = static_cast<std::int64_t>(kBestScore * share);
  }
  return scores;
}

struct SoftSpread {
  PodLabelIndex::Counts counts;
  std::int32_t max_skew = 1;
};

// A pod weighs more in a constraint with more domains. A node that lacks a key is left out, and scores nothing.
std::vector<std::int64_t> spread_scores(const std::vector<SoftSpread>& constraints, std::span<const NodeId> feasible) {
  std::vector<std::optional<double>> crowding(feasible.size());
  for (std::size_t i = 0; i < feasible.size(); ++i) {
    if (constraints.front().counts->beside(feasible[i])) crowding[i] = 0;
  }
  for (const auto& [counts, max_skew] : constraints) {
    absl::flat_hash_set<std::optional<std::uint32_t>> domains;
    for (const NodeId node : feasible) domains.insert(counts->domain_of(node));
    domains.erase(std::nullopt);
    const double weight = std::log(static_cast<double>(domains.size() + 2));
    for (std::size_t i = 0; i < feasible.size(); ++i) {
      if (crowding[i]) *crowding[i] += (counts->beside(feasible[i]).value_or(0) * weight) + (max_skew - 1);
    }
  }
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t most = 0;
  for (const std::optional<double>& value : crowding) {
    if (!value) continue;
    least = std::min<std::int64_t>(least, std::llround(*value));
    most = std::max<std::int64_t>(most, std::llround(*value));
  }
  std::vector<std::int64_t> scores(feasible.size());
  for (std::size_t i = 0; i < feasible.size(); ++i) {
    if (crowding[i])
      scores[i] = most == 0 ? kBestScore : kBestScore * (most + least - std::llround(*crowding[i])) / most;
  }
  return scores;
}

}  // namespace

ScoreRule score_pod_affinity(const Candidate& pod, PodLabelIndex& pod_labels, PlacedTerms& placed, const Trial& trial) {
  std::vector<WeightedCounts> terms = placed.selecting(pod.constraints.profile, trial);
  std::vector<DomainCounter>& counters = pod.counters.preferred_pods;
  for (std::size_t i = 0; pod.constraints.preferences && i < pod.constraints.preferences->wishes.pods.size(); ++i) {
    const auto& [weight, term] = pod.constraints.preferences->wishes.pods[i];
    if (i == counters.size())
      counters.push_back(pod_labels.counter({.selectors = {term.selector}, .topology_key = term.topology_key}));
    terms.push_back({.counts = pod_labels.counts(counters[i], trial), .weight = weight});
  }
  std::erase_if(terms, [](const WeightedCounts& term) { return term.counts->all_zero(); });
  if (terms.empty()) return {};

  ScoreRule rule{.weight = 2, .score = std::bind_front(affinity_scores, terms)};
  constexpr std::size_t kFewTerms = 8;
  if (terms.size() > kFewTerms || std::ranges::any_of(terms, [](const auto& term) { return term.weight > 0; }))
    return rule;
  rule.is_ideal = [terms](NodeId node) {
    return std::ranges::all_of(terms, [node](const auto& term) { return term.counts->beside(node).value_or(0) == 0; });
  };
  return rule;
}

ScoreRule score_topology_spread(const Candidate& pod, PodLabelIndex& pod_labels, const Trial& trial) {
  if (!pod.constraints.preferences || pod.constraints.preferences->wishes.spread.empty()) return {};
  const std::vector<SpreadConstraint>& wishes = pod.constraints.preferences->wishes.spread;
  if (pod.counters.soft_spread.empty()) pod.counters.soft_spread = spread_counters(wishes, pod.filter, pod_labels);
  std::vector<SoftSpread> constraints;
  constraints.reserve(wishes.size());
  for (std::size_t i = 0; i < wishes.size(); ++i)
    constraints.push_back({pod_labels.counts(pod.counters.soft_spread[i], trial), wishes[i].max_skew});
  return {.weight = 2, .score = std::bind_front(spread_scores, constraints), .is_ideal = [constraints](NodeId node) {
            return std::ranges::all_of(
                constraints, [node](const SoftSpread& c) { return c.counts->beside(node) == c.counts->least(); });
          }};
}

}  // namespace alicorn::constraints
