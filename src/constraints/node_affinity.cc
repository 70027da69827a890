#include "constraints/node_affinity.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cstdint>

namespace alicorn::constraints {
namespace {

bool is_beyond(const std::string& text, const Requirement& requirement) {
  std::int64_t number = 0;
  std::int64_t bound = 0;
  return requirement.values.size() == 1 && absl::SimpleAtoi(requirement.values[0], &bound) &&
         absl::SimpleAtoi(text, &number) && (requirement.op == Operator::Gt ? number > bound : number < bound);
}

// `value` is null if the node lacks the label.
bool meets(const std::string* value, const Requirement& requirement) {
  const auto& [key, op, values] = requirement;
  const bool is_listed = value != nullptr && std::ranges::count(values, *value) != 0;
  switch (op) {
    case Operator::In: return is_listed;
    case Operator::NotIn: return !values.empty() && !is_listed;
    case Operator::Exists: return values.empty() && value != nullptr;
    case Operator::DoesNotExist: return values.empty() && value == nullptr;
    case Operator::Gt:
    case Operator::Lt: return value != nullptr && is_beyond(*value, requirement);
    case Operator::Unknown: break;
  }
  return false;
}

bool is_valid_field(const Requirement& requirement) {
  return requirement.key == "metadata.name" && requirement.values.size() == 1 &&
         (requirement.op == Operator::In || requirement.op == Operator::NotIn);
}

}  // namespace

bool matches_labels(const std::vector<Requirement>& requirements, const NodeSpec& node) {
  return std::ranges::all_of(requirements, [&](const Requirement& requirement) {
    return meets(find_value(node.labels, requirement.key), requirement);
  });
}

bool matches(const NodeSelectorTerm& term, const NodeSpec& node) {
  const auto is_met = [&](const Requirement& field) { return is_valid_field(field) && meets(&node.name, field); };
  return !(term.labels.empty() && term.fields.empty()) && matches_labels(term.labels, node) &&
         std::ranges::all_of(term.fields, is_met);
}

void NodeAffinity::add(NodeId node, const NodeSpec& spec) {
  all_.add(node);
  names_[spec.name] = node;
  for (const auto& [key, value] : spec.labels) {
    Label& label = labels_[key];
    label.nodes.add(node);
    label.by_value[value].add(node);
  }
}

void NodeAffinity::remove(NodeId node, const NodeSpec& spec) {
  all_.remove(node);
  names_.erase(spec.name);
  for (const auto& [key, value] : spec.labels) {
    Label& label = labels_[key];
    label.nodes.remove(node);
    label.by_value[value].remove(node);
    if (label.by_value[value].empty()) label.by_value.erase(value);
    if (label.nodes.empty()) labels_.erase(key);
  }
}

NodeSet NodeAffinity::matching(const NodeFilterSpec& filter) const {
  NodeSet nodes = filter.affinity ? matching_any(*filter.affinity) : all_;
  for (const auto& [key, value] : filter.selector) nodes &= with_value_in(key, {value});
  return nodes;
}

NodeSet NodeAffinity::matching_any(const std::vector<NodeSelectorTerm>& terms) const {
  NodeSet nodes;
  for (const NodeSelectorTerm& term : terms) {
    if (term.labels.empty() && term.fields.empty()) continue;  // An empty term matches nothing.
    NodeSet matched = all_;
    for (const Requirement& requirement : term.labels) matched &= matching_label(requirement);
    for (const Requirement& requirement : term.fields) matched &= matching_field(requirement);
    nodes |= matched;
  }
  return nodes;
}

NodeSet NodeAffinity::named(const std::string& name) const {
  NodeSet nodes;
  if (const auto found = names_.find(name); found != names_.end()) nodes.add(found->second);
  return nodes;
}

// A requirement with the wrong number of values does not parse in Kubernetes, and matches nothing.
NodeSet NodeAffinity::matching_label(const Requirement& requirement) const {
  const auto& [key, op, values] = requirement;
  switch (op) {
    case Operator::In: return with_value_in(key, values);
    case Operator::NotIn: return values.empty() ? NodeSet() : all_but(with_value_in(key, values));
    case Operator::Exists: return values.empty() ? with_key(key) : NodeSet();
    case Operator::DoesNotExist: return values.empty() ? all_but(with_key(key)) : NodeSet();
    case Operator::Gt:
    case Operator::Lt: return with_number_beyond(requirement);
    case Operator::Unknown: break;
  }
  return {};
}

NodeSet NodeAffinity::matching_field(const Requirement& requirement) const {
  if (!is_valid_field(requirement)) return {};
  const NodeSet node = named(requirement.values.front());
  return requirement.op == Operator::In ? node : all_but(node);
}

NodeSet NodeAffinity::with_value_in(const std::string& key, const std::vector<std::string>& values) const {
  NodeSet nodes;
  const auto label = labels_.find(key);
  if (label == labels_.end()) return nodes;
  for (const std::string& value : values) {
    const auto found = label->second.by_value.find(value);
    if (found != label->second.by_value.end()) nodes |= found->second;
  }
  return nodes;
}

NodeSet NodeAffinity::with_key(const std::string& key) const {
  NodeSet nodes;
  if (const auto label = labels_.find(key); label != labels_.end()) nodes |= label->second.nodes;
  return nodes;
}

NodeSet NodeAffinity::with_number_beyond(const Requirement& requirement) const {
  NodeSet nodes;
  const auto label = labels_.find(requirement.key);
  if (label == labels_.end()) return nodes;
  for (const auto& [text, with_value] : label->second.by_value) {  // A union is the same in any order.
    if (is_beyond(text, requirement)) nodes |= with_value;
  }
  return nodes;
}

NodeSet NodeAffinity::all_but(const NodeSet& nodes) const {
  NodeSet rest = all_;
  rest -= nodes;
  return rest;
}

}  // namespace alicorn::constraints
