#include "constraints/preferences/scores.h"

#include <algorithm>

namespace alicorn::constraints {

bool PodScores::can_tell_ideal() const {
  return std::ranges::all_of(rules_, [](const ScoreRule& rule) { return static_cast<bool>(rule.is_ideal); });
}

bool PodScores::is_ideal(NodeId node) const {
  return std::ranges::all_of(rules_, [node](const ScoreRule& rule) { return rule.is_ideal(node); });
}

std::vector<std::int64_t> PodScores::totals(std::span<const NodeId> feasible) const {
  std::vector<std::int64_t> sums(feasible.size());
  for (const ScoreRule& rule : feasible.empty() ? std::span<const ScoreRule>() : rules_) {
    const std::vector<std::int64_t> scores = rule.score(feasible);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += rule.weight * scores[i];
  }
  return sums;
}

std::vector<std::int64_t> shares_of_highest(std::span<const NodeId> nodes,
                                            const std::function<std::int64_t(NodeId)>& value_of) {
  std::vector<std::int64_t> values(nodes.size());
  std::ranges::transform(nodes, values.begin(), value_of);
  const std::int64_t highest = std::ranges::max(values);
  for (std::int64_t& value : values) value = highest > 0 ? kBestScore * value / highest : 0;
  return values;
}

}  // namespace alicorn::constraints
