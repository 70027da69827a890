#include "engine/report/node_counts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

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
double distance_to(const Node& node, const Resources& free, const Resources& size,
                   std::optional<constraints::Reason> rule, bool is_selected) {
  double lacking = 0;
  for (const auto& [resource, amount] : size) {
    lacking = std::max(lacking,
                       static_cast<double>(amount - std::max<Total>(free[resource], 0)) / static_cast<double>(amount));
  }
  const double for_rule = rule == constraints::Reason::NoDevices ? 1 : 2;
  return lacking + (rule ? for_rule : 0) + (size.fits_in(node.capacity) ? 0 : 4) + (is_selected ? 0 : 8);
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

struct ReasonCounts {
  std::map<constraints::Reason, std::size_t> by_rule;
  std::map<std::string_view, std::size_t> by_resource;
  std::size_t reserved = 0;

  // Under the reason that kube-scheduler would give.
  void add(const Resources& free, const Resources& size, std::optional<constraints::Reason> rule) {
    const bool has_room = size.fits_in(free);
    if (rule && (is_checked_before_resources(*rule) || has_room)) {
      ++by_rule[*rule];
      return;
    }
    reserved += has_room ? 1 : 0;
    for (const auto& [resource, amount] : size) {
      if (free[resource] < amount) ++by_resource[*resource];
    }
  }
};

}  // namespace

NodeCounts count_nodes(const Shape& shape, NodeIndex& index, Trial& trial) {
  NodeCounts result;
  NodeSearch search(index, shape, trial, Room::Free);
  const NodeIndex::Checks& checks = search.checks();
  const Resources& size = *shape->size;
  ReasonCounts reasons;
  constraints::NodeSet suitable;
  double least = 0;
  index.order().first([&](const Node& node) {
    ++result.nodes.total;
    ++index.work().visits;
    if (!checks) return false;
    std::optional<constraints::Reason> rule = checks->refusal(node.id);
    const Resources free = trial.free_on(node);
    // Devices that are in use are a lack of room like any other.
    if (rule == constraints::Reason::NoDevices && !size.fits_in(free)) rule.reset();
    if (!rule || rule == constraints::Reason::NoDevices) suitable.add(node.id);
    reasons.add(free, size, rule);
    const double distance = distance_to(node, free, size, rule, checks->filter().matching.contains(node.id));
    if (result.nearest == nullptr || std::tie(distance, node.name) < std::tie(least, result.nearest->name)) {
      least = distance;
      result.nearest = &node;
      result.nearest_rule = rule;
      result.nearest_free = free;
    }
    return false;
  });
  if (shape->constraints.devices) index.work().visits += index.device_rule().take_work();
  if (result.nearest != nullptr)
    result.nodes.nearest_miss = miss_at(*result.nearest, result.nearest_free, size, result.nearest_rule);
  if (result.nearest_rule == constraints::Reason::DeviceSelectorError)
    result.nearest_fault = index.failing_selector_on(shape, *result.nearest);

  std::vector<NodesInTheWay::Count>& counts = result.nodes.counts;
  std::set<std::string> rules;
  for (const auto& [resource, nodes] : reasons.by_resource) counts.push_back({insufficient(resource), nodes});
  for (const auto& [rule, nodes] : reasons.by_rule) {
    counts.push_back({std::string(constraints::text_of(rule)), nodes});
    rules.insert(fmt::format("{} ({}x); ", counts.back().reason, nodes));
  }
  if (reasons.reserved != 0) counts.push_back({std::string(kReservedForAnother), reasons.reserved});
  std::ranges::stable_sort(counts, std::greater(), &NodesInTheWay::Count::nodes);
  for (const std::string& rule : rules) result.by_rules += rule;
  if (checks) result.fragmentation = describe_fragmentation(*shape->size, suitable, index, trial);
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
