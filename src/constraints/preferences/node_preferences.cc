#include "constraints/preferences/node_preferences.h"

#include <algorithm>
#include <utility>

#include "constraints/taints.h"

namespace alicorn::constraints {

ScoreRule score_soft_taints(const Candidate& pod, const NodeFilters& nodes) {
  const FilterResult& filter = nodes.evaluate(pod.filter);
  if (!filter.has_discouraging) return {};
  const auto untolerated = [&filter, &nodes, &tolerations = pod.filter->tolerations](NodeId node) -> std::int64_t {
    if (!filter.discouraging.contains(node)) return 0;
    return std::ranges::count_if(nodes.spec_of(node)->soft_taints,
                                 [&](const Taint& taint) { return !tolerates(tolerations, taint); });
  };
  return {.weight = 3,
          .score =
              [untolerated](std::span<const NodeId> feasible) {
                std::vector<std::int64_t> scores = shares_of_highest(feasible, untolerated);
                for (std::int64_t& score : scores) score = kBestScore - score;
                return scores;
              },
          .is_ideal = [&filter](NodeId node) { return !filter.discouraging.contains(node); }};
}

ScoreRule score_node_affinity(const Candidate& pod, const NodeFilters& nodes) {
  if (!pod.constraints.preferences || pod.constraints.preferences->wishes.nodes.empty()) return {};
  auto& [version, terms] = pod.counters.preferred_nodes;
  if (std::exchange(version, nodes.version()) != nodes.version()) {
    terms.clear();
    for (const auto& [weight, term] : pod.constraints.preferences->wishes.nodes) {
      NodeSet matching = nodes.labels().matching_any({term});
      if (matching.size() != 0 && weight > 0) terms.push_back({.weight = weight, .term = std::move(matching)});
    }
  }
  if (terms.empty()) return {};
  const auto sum_of_weights = [&terms](NodeId node) {
    std::int64_t sum = 0;
    for (const auto& [weight, matching] : terms) sum += matching.contains(node) ? weight : 0;
    return sum;
  };
  return {.weight = 2,
          .score = [sum_of_weights](
                       std::span<const NodeId> feasible) { return shares_of_highest(feasible, sum_of_weights); },
          .is_ideal =
              [&terms](NodeId node) {
                return std::ranges::all_of(terms, [node](const Weighted<NodeSet>& t) { return t.term.contains(node); });
              }};
}

ScoreRule score_device_alternatives(const Candidate& pod, const DeviceRule& devices, const Trial& trial) {
  constexpr std::int64_t kMostAlternatives = 8;
  const auto has_alternatives = [](const ClaimNeed& claim) {
    return claim.requests && std::ranges::any_of(claim.requests->requests, [](const auto& r) { return r.size() > 1; });
  };
  if (!pod.constraints.devices || std::ranges::none_of(pod.constraints.devices->claims, has_alternatives)) return {};
  const auto picks_on = [&devices, &needs = *pod.constraints.devices, &trial, when = pod.when](NodeId node) {
    return devices.picks_on(needs, node, trial, when).value_or(DevicePicks());
  };
  const auto sum_of_ranks = [picks_on](NodeId node) {
    std::int64_t sum = 0;
    const DevicePicks picks = picks_on(node);
    for (std::size_t i = 0; i < picks.size(); ++i) {
      const bool is_first_of_request =
          i == 0 || picks[i - 1].request != picks[i].request || picks[i - 1].claim != picks[i].claim;
      if (is_first_of_request && picks[i].request->name.contains('/'))
        sum += kMostAlternatives - static_cast<std::int64_t>(picks[i].alternative);
    }
    return sum;
  };
  return {
      .weight = 2,
      .score = [sum_of_ranks](std::span<const NodeId> feasible) { return shares_of_highest(feasible, sum_of_ranks); },
      .is_ideal =
          [picks_on](NodeId node) {
            return std::ranges::all_of(picks_on(node), [](const DevicePick& pick) { return pick.alternative == 0; });
          }};
}

}  // namespace alicorn::constraints
