#include "engine/naive_rules.h"

#include <algorithm>
#include <string>

namespace alicorn::test {
namespace {

bool holds(const Requirement& requirement, const StringMap& labels) {
  const std::string* value = labels.find(requirement.key);
  const bool listed = value != nullptr && std::ranges::count(requirement.values, *value) != 0;
  switch (requirement.op) {
    case Operator::In: return listed;
    case Operator::NotIn: return !listed;
    case Operator::Exists: return value != nullptr;
    case Operator::DoesNotExist: return value == nullptr;
    case Operator::Gt: return value != nullptr && std::stoi(*value) > std::stoi(requirement.values[0]);
    case Operator::Lt: return value != nullptr && std::stoi(*value) < std::stoi(requirement.values[0]);
    case Operator::Unknown: break;
  }
  return false;
}

bool all_hold(const std::vector<Requirement>& requirements, const StringMap& labels) {
  return std::ranges::all_of(requirements, [&](const Requirement& r) { return holds(r, labels); });
}

bool is_selected(const NodeFilterSpec& filter, const NodeSpec& node) {
  for (const auto& [key, value] : filter.selector) {
    if (!holds({.key = key, .values = {value}}, node.labels)) return false;
  }
  return !filter.affinity || std::ranges::any_of(*filter.affinity, [&](const NodeSelectorTerm& term) {
    return all_hold(term.labels, node.labels) && all_hold(term.fields, {{"metadata.name", node.name}});
  });
}

bool is_tolerated(const NodeFilterSpec& filter, const NodeSpec& node) {
  return std::ranges::all_of(node.taints, [&](const Taint& taint) {
    return std::ranges::any_of(filter.tolerations, [&](const Toleration& t) {
      return (t.key.empty() || t.key == taint.key) && t.value.value_or(taint.value) == taint.value &&
             t.effect.value_or(taint.effect) == taint.effect;
    });
  });
}

}  // namespace

bool naively_admits(const ClusterView& /*view*/, const PodSpec& pod, const NodeSpec& node) {
  const NodeFilterSpec& filter = pod.node_filter;
  const bool open = filter.required_node.empty() ? !node.cordoned : filter.required_node == node.name;
  return open && is_tolerated(filter, node) && is_selected(filter, node);
}

}  // namespace alicorn::test
