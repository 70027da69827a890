#include "constraints/node_affinity.h"

#include <absl/strings/numbers.h>

#include <cstdint>

namespace alicorn::constraints {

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
  if (requirement.key != "metadata.name" || requirement.values.size() != 1) return {};
  if (requirement.op == Operator::In) return named(requirement.values.front());
  if (requirement.op == Operator::NotIn) return all_but(named(requirement.values.front()));
  return {};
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
  std::int64_t bound = 0;
  if (label == labels_.end() || requirement.values.size() != 1 || !absl::SimpleAtoi(requirement.values[0], &bound)) {
    return nodes;
  }
  for (const auto& [text, with_value] : label->second.by_value) {  // A union is the same in any order.
    std::int64_t number = 0;
    if (!absl::SimpleAtoi(text, &number)) continue;
    if (requirement.op == Operator::Gt ? number > bound : number < bound) nodes |= with_value;
  }
  return nodes;
}

NodeSet NodeAffinity::all_but(const NodeSet& nodes) const {
  NodeSet rest = all_;
  rest -= nodes;
  return rest;
}

}  // namespace alicorn::constraints
