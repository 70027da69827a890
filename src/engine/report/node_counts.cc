#include "engine/report/node_counts.h"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "base/gpu_resources.h"
#include "engine/report/gpu_fragments.h"
#include "engine/search/node_search.h"

namespace alicorn::engine {
namespace {

constexpr std::string_view kReservedForAnother = "node(s) were reserved for another pod";

std::string insufficient(std::string_view resource) {
  if (resource == kPods) return "Too many pods";
  return fmt::format("Insufficient {}", resource == kVcore ? "cpu" : resource);
}

// Room that will come free is nearer than a rule, which somebody has to change, and that is nearer than a larger node.
// Furthest is a node that the pod itself does not select.
double distance_to(const Node& node, const Resources& free, const Resources& size, bool is_selected) {
  double lacking = 0;
  for (const auto& [resource, amount] : size) {
    lacking = std::max(lacking,
                       static_cast<double>(amount - std::max<Total>(free[resource], 0)) / static_cast<double>(amount));
  }
  return lacking + (size.fits_in(node.capacity) ? 0 : 4) + (is_selected ? 0 : 8);
}

double distance_of(std::optional<constraints::Reason> rule) {
  if (!rule) return 0;
  return rule == constraints::Reason::NoDevices ? 1 : 2;
}

NodesInTheWay::NearestMiss miss_at(const Node& node, const Resources& free, const Resources& size,
                                   std::optional<constraints::Reason> rule) {
  NodesInTheWay::NearestMiss miss{.node = node.name};
  for (const auto& [resource, amount] : size) {
    if (amount > free[resource]) miss.lacking[*resource] = saturated(amount - free[resource]);
  }
  if (rule) miss.reason = constraints::text_of(*rule);
  if (!rule && miss.lacking.empty()) miss.reason = kReservedForAnother;
  return miss;
}

// Takes one node after another, and then says what kept the shape off them.
class NodeCounter {
 public:
  NodeCounter(const Resources& size, const constraints::PodChecks& checks, NodeCounts& result)
      : size_(size),
        checks_(checks),
        result_(result),
        asks_for_gpus_(std::ranges::any_of(size, [](const auto& entry) { return is_gpu_resource(*entry.name); })),
        by_resource_(std::ranges::distance(size)) {}

  void add(const Node& node, const Resources& free) {
    const bool has_room = size_.fits_in(free);
    const double distance = distance_to(node, free, size_, checks_.filter().matching.contains(node.id));
    // A full node is counted as that, so the costlier rules matter for few.
    const bool all_rules_matter = has_room || asks_for_gpus_ || is_nearest(node, distance);
    std::optional<constraints::Reason> rule =
        all_rules_matter ? checks_.refusal(node.id) : checks_.refusal_before_resources(node.id);
    // Devices that are in use are a lack of room like any other.
    if (rule == constraints::Reason::NoDevices && !has_room) rule.reset();
    if (asks_for_gpus_ && (!rule || rule == constraints::Reason::NoDevices)) suitable_.add(node.id);
    count(free, has_room, rule);

    if (!all_rules_matter || !is_nearest(node, distance + distance_of(rule))) return;
    least_distance_ = distance + distance_of(rule);
    result_.nearest = &node;
    result_.nearest_rule = rule;
    result_.nearest_free = free;
  }

  void list_reasons() const {
    std::vector<NodesInTheWay::Count>& counts = result_.nodes.counts;
    std::map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; const auto& [resource, amount] : size_) by_name[*resource] = by_resource_[i++];
    for (const auto& [resource, nodes] : by_name) {
      if (nodes != 0) counts.push_back({insufficient(resource), nodes});
    }
    std::set<std::string> rules;
    for (const auto& [rule, nodes] : by_rule_) {
      counts.push_back({std::string(constraints::text_of(rule)), nodes});
      rules.insert(fmt::format("{} ({}x); ", counts.back().reason, nodes));
    }
    if (reserved_ != 0) counts.push_back({std::string(kReservedForAnother), reserved_});
    std::ranges::stable_sort(counts, std::greater(), &NodesInTheWay::Count::nodes);
    for (const std::string& rule : rules) result_.by_rules += rule;
  }

  // Only for a size with GPUs: the nodes that no rule refuses, but for their devices.
  const constraints::NodeSet& suitable() const { return suitable_; }

 private:
  bool is_nearest(const Node& node, double distance) const {
    return result_.nearest == nullptr ||
           std::tie(distance, node.name) < std::tie(least_distance_, result_.nearest->name);
  }

  // Under the reason that kube-scheduler would give.
  void count(const Resources& free, bool has_room, std::optional<constraints::Reason> rule) {
    if (rule && (is_checked_before_resources(*rule) || has_room)) {
      ++by_rule_[*rule];
      return;
    }
    reserved_ += has_room ? 1 : 0;
    for (std::size_t i = 0; const auto& [resource, amount] : size_)
      by_resource_[i++] += free[resource] < amount ? 1 : 0;
  }

  const Resources& size_;
  const constraints::PodChecks& checks_;
  NodeCounts& result_;
  bool asks_for_gpus_;
  absl::InlinedVector<std::size_t, 4> by_resource_;  // In the order of the size.
  std::map<constraints::Reason, std::size_t> by_rule_;
  std::size_t reserved_ = 0;
  constraints::NodeSet suitable_;
  double least_distance_ = 0;
};

}  // namespace

NodeCounts count_nodes(const Shape& shape, NodeIndex& index, Trial& trial) {
  NodeCounts result;
  NodeSearch search(index, shape, trial, Room::Free);
  const Resources& size = *shape->size;
  std::optional<NodeCounter> counter;
  if (search.checks()) counter.emplace(size, *search.checks(), result);
  index.order().first([&](const Node& node) {
    ++result.nodes.total;
    ++index.work().visits;
    if (counter)
      trial.moves().on(node.id).empty() ? counter->add(node, node.free) : counter->add(node, trial.free_on(node));
    return false;
  });
  if (shape->constraints.devices) index.work().visits += index.device_rule().take_work();
  if (!counter) return result;

  counter->list_reasons();
  if (result.nearest != nullptr)
    result.nodes.nearest_miss = miss_at(*result.nearest, result.nearest_free, size, result.nearest_rule);
  if (result.nearest_rule == constraints::Reason::DeviceSelectorError)
    result.nearest_fault = index.failing_selector_on(shape, *result.nearest);
  result.fragmentation = describe_fragmentation(size, counter->suitable(), index, trial);
  return result;
}

std::string text_of(const NodeCounts& counts) {
  const NodesInTheWay& nodes = counts.nodes;
  std::string text = fmt::format("0/{} nodes are available", nodes.total);
  std::string_view separator = ": ";
  for (const auto& [reason, count] : nodes.counts)
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, reason);
  return counts.fragmentation.empty() ? text : text + "; " + counts.fragmentation;
}

}  // namespace alicorn::engine
