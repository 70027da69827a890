#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "constraints/node_set.h"

namespace alicorn::constraints {

constexpr std::int64_t kBestScore = 100;

// One soft preference, made ready for one pod. It is empty if it would score all nodes alike, and is valid until the
// state or the trial changes.
struct ScoreRule {
  std::int64_t weight = 0;
  // From 0 to kBestScore for each of the feasible nodes, which are scaled against each other.
  std::function<std::vector<std::int64_t>(std::span<const NodeId>)> score;
  // Whether no node could score higher. Empty if that takes a look at all of them.
  std::function<bool(NodeId)> is_ideal;
};

// All of a pod's soft preferences, with kube-scheduler's weights.
class PodScores {
 public:
  void add(ScoreRule rule) {
    if (rule.score) rules_.push_back(std::move(rule));
  }

  bool empty() const { return rules_.empty(); }
  bool can_tell_ideal() const;
  // If a feasible node is ideal, then the ideal ones are exactly those with the highest total.
  bool is_ideal(NodeId node) const;
  std::vector<std::int64_t> totals(std::span<const NodeId> feasible) const;

 private:
  std::vector<ScoreRule> rules_;
};

// The values of the nodes as shares of the highest, or zeros if that is zero.
std::vector<std::int64_t> shares_of_highest(std::span<const NodeId> nodes,
                                            const std::function<std::int64_t(NodeId)>& value_of);

}  // namespace alicorn::constraints
