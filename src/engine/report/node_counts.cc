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

struct ReasonCounts {
  std::map<constraints::Reason, std::size_t> by_rule;
  absl::InlinedVector<std::size_t, 4> by_resource;  // In the order of the size.
  std::size_t reserved = 0;

  // Under the reason that kube-scheduler would give.
  void add(const Resources& free, const Resources& size, std::optional<constraints::Reason> rule) {
    const bool has_room = size.fits_in(free);
    if (rule && (is_checked_before_resources(*rule) || has_room)) {
      ++by_rule[*rule];
      return;
    }
    reserved += has_room ? 1 : 0;
    for (std::size_t i = 0; const auto& [resource, amount] : size) by_resource[i++] += free[resource] < amount ? 1 : 0;
  }
};

}  // namespace

NodeCounts count_nodes(const Shape& shape, NodeIndex& index, Trial& trial) {
  NodeCounts result;
  NodeSearch search(index, shape, trial, Room::Free);
  const NodeIndex::Checks& checks = search.checks();
  const Resources& size = *shape->size;
  ReasonCounts reasons;
  reasons.by_resource.resize(std::ranges::distance(size));
  constraints::NodeSet suitable;
  const bool asks_for_gpus = std::ranges::any_of(size, [](const auto& entry) { return is_gpu_resource(*entry.name); });
  double least = 0;
  const auto count = [&](const Node& node, const Resources& free) {
    const bool has_room = size.fits_in(free);
    const double distance = distance_to(node, free, size, checks->filter().matching.contains(node.id));
    const auto is_nearest = [&](std::optional<constraints::Reason> rule) {
      const double with_rule = distance + distance_of(rule);
      return result.nearest == nullptr || std::tie(with_rule, node.name) < std::tie(least, result.nearest->name);
    };
    // A full node is counted as that, so the costlier rules matter for few.
    const bool may_be_nearest = is_nearest(std::nullopt);
    std::optional<constraints::Reason> rule = has_room || asks_for_gpus || may_be_nearest
                                                  ? checks->refusal(node.id)
                                                  : checks->refusal_before_resources(node.id);
    // Devices that are in use are a lack of room like any other.
    if (rule == constraints::Reason::NoDevices && !has_room) rule.reset();
    if (asks_for_gpus && (!rule || rule == constraints::Reason::NoDevices)) suitable.add(node.id);
    reasons.add(free, size, rule);
    if (!may_be_nearest || !is_nearest(rule)) return;
    least = distance + distance_of(rule);
    result.nearest = &node;
    result.nearest_rule = rule;
    result.nearest_free = free;
  };
  index.order().first([&](const Node& node) {
    ++result.nodes.total;
    ++index.work().visits;
    if (checks) trial.moves().on(node.id).empty() ? count(node, node.free) : count(node, trial.free_on(node));
    return false;
  });
  if (shape->constraints.devices) index.work().visits += index.device_rule().take_work();
  if (result.nearest != nullptr)
    result.nodes.nearest_miss = miss_at(*result.nearest, result.nearest_free, size, result.nearest_rule);
  if (result.nearest_rule == constraints::Reason::DeviceSelectorError)
    result.nearest_fault = index.failing_selector_on(shape, *result.nearest);

  std::vector<NodesInTheWay::Count>& counts = result.nodes.counts;
  std::set<std::string> rules;
  std::map<std::string_view, std::size_t> by_name;
  for (std::size_t i = 0; const auto& [resource, amount] : size) by_name[*resource] = reasons.by_resource[i++];
  for (const auto& [resource, nodes] : by_name) {
    if (nodes != 0) counts.push_back({insufficient(resource), nodes});
  }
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
