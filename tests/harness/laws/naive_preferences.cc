#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "harness/laws/naive_ranking.h"
#include "harness/laws/naive_rules.h"

namespace alicorn::test {
namespace {

using Values = std::vector<std::int64_t>;

struct NaiveScores {
  const ClusterView& view;
  const Heard& heard;
  const PodSpec& pod;
  const std::vector<RowIndex>& feasible;

  Values each(auto value_of) const {
    Values values;
    for (const RowIndex node : feasible) values.push_back(value_of(*view.nodes[node].spec));
    return values;
  }
  static Values of_highest(Values values) {
    const std::int64_t highest = std::ranges::max(values);
    for (std::int64_t& value : values) value = highest == 0 ? 0 : 100 * value / highest;
    return values;
  }
  // Over the placed pods that share the node's value of that label.
  std::int64_t sum_near(const NodeSpec& node, const std::string& key, auto value_of) const {
    std::int64_t sum = 0;
    for (const PodRow& other : view.pods) {
      const NodeSpec* there = other.node ? view.nodes[*other.node].spec.get() : nullptr;
      if (there != nullptr && share_domain(key, node, *there)) sum += value_of(*other.spec, *there);
    }
    return sum;
  }

  std::int64_t pod_affinity_on(const NodeSpec& node) const {
    std::int64_t sum = 0;
    for (const auto& wish : pod.preferences->pods) {
      sum += sum_near(node, wish.term.topology_key, [&](const PodSpec& other, const NodeSpec&) {
        return naively_selects(heard, wish.term.selector, other) ? wish.weight : 0;
      });
    }
    for (const PodRow& other : view.pods) {
      if (!other.node || other.spec->namespace_name != pod.namespace_name) continue;
      std::vector<Weighted<AffinityTerm>> terms = other.spec->preferences->pods;
      for (const AffinityTerm& term : other.spec->peer_rules->affinity) terms.push_back({1, term});
      for (const auto& [weight, term] : terms) {
        if (share_domain(term.topology_key, node, *view.nodes[*other.node].spec) &&
            naively_selects(heard, term.selector, pod))
          sum += weight;
      }
    }
    return sum;
  }

  Values pod_affinity() const {
    Values values = each([this](const NodeSpec& node) { return pod_affinity_on(node); });
    const auto [least, most] = std::ranges::minmax(values);
    for (std::int64_t& value : values)
      value = least == most ? 0
                            : static_cast<std::int64_t>(
                                  100 * (static_cast<double>(value - least) / static_cast<double>(most - least)));
    return values;
  }

  bool has_keys(const NodeSpec& node) const {
    return std::ranges::all_of(pod.preferences->spread,
                               [&](const auto& c) { return node.labels.contains(c.topology_key); });
  }

  // Minus one for a node that lacks a key.
  std::int64_t crowding_on(const NodeSpec& node) const {
    double sum = 0;
    for (const SpreadConstraint& constraint : pod.preferences->spread) {
      std::set<std::string> domains;
      for (const RowIndex row : feasible) {
        if (has_keys(*view.nodes[row].spec)) domains.insert(view.nodes[row].spec->labels.at(constraint.topology_key));
      }
      const std::int64_t pods =
          sum_near(node, constraint.topology_key, [&](const PodSpec& other, const NodeSpec& there) {
            return has_keys(there) && is_selected(pod.node_filter, there) && !other.deleting &&
                           naively_selects(heard, constraint.selector, other)
                       ? 1
                       : 0;
          });
      sum +=
          (static_cast<double>(pods) * std::log(static_cast<double>(domains.size() + 2))) + (constraint.max_skew - 1);
    }
    return has_keys(node) ? std::llround(sum) : -1;
  }

  Values spread() const {
    Values values = each([this](const NodeSpec& node) { return crowding_on(node); });
    const std::int64_t most = std::ranges::max(values);
    std::int64_t least = most;
    for (const std::int64_t value : values) least = value < 0 ? least : std::min(least, value);
    for (std::int64_t& value : values) {
      const std::int64_t score = most <= 0 ? 100 : 100 * (most + least - value) / most;
      value = value < 0 ? 0 : score;
    }
    return values;
  }

  Values totals() const {
    const Values taints = of_highest(each([&](const NodeSpec& node) {
      return std::ranges::count_if(node.soft_taints,
                                   [&](const Taint& taint) { return !is_tolerated(pod.node_filter, taint); });
    }));
    const Values nodes = of_highest(each([&](const NodeSpec& node) {
      std::int64_t sum = 0;
      for (const auto& [weight, term] : pod.preferences->nodes) sum += any_holds(std::vector{term}, node) ? weight : 0;
      return sum;
    }));
    Values sums = pod_affinity();
    const Values spreads = spread();
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = (3 * (100 - taints[i])) + (2 * (sums[i] + nodes[i] + spreads[i]));
    return sums;
  }
};

}  // namespace

std::vector<RowIndex> naively_preferred(const ClusterView& view, const Heard& heard, const PodSpec& pod,
                                        const std::vector<RowIndex>& feasible) {
  const Values totals = NaiveScores{view, heard, pod, feasible}.totals();
  std::vector<RowIndex> best;
  for (std::size_t i = 0; i < feasible.size(); ++i) {
    if (totals[i] == std::ranges::max(totals)) best.push_back(feasible[i]);
  }
  return best;
}

}  // namespace alicorn::test
