#include "engine/search/domain_tree.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace alicorn::engine {
namespace {

// Returns how many members each part then gets.
template <typename Part, typename SlotsOf>
std::vector<std::int64_t> sort_for_best_fit(std::vector<Part>& parts, std::int64_t members, SlotsOf slots_of) {
  std::ranges::stable_sort(parts, std::greater(), slots_of);
  std::vector<std::int64_t> shares(parts.size());
  for (auto part = parts.begin(); part != parts.end() && members > 0; ++part) {
    const auto too_small = std::partition_point(part, parts.end(), [&](Part p) { return slots_of(p) >= members; });
    if (too_small != part) {
      const auto tightest = std::ranges::find(part, too_small, slots_of(*(too_small - 1)), slots_of);
      std::rotate(part, tightest, tightest + 1);
    }
    members -= shares[static_cast<std::size_t>(part - parts.begin())] = std::min(members, slots_of(*part));
  }
  return shares;
}

// Label values cannot have a space.
std::string_view value_or_none(const std::string* value) { return value != nullptr ? std::string_view(*value) : " "; }

}  // namespace

DomainTree::DomainTree(std::vector<std::string_view> labels, std::vector<Node*> nodes, Slots slots, Slicing slicing)
    : labels_(std::move(labels)), root_{.nodes = std::move(nodes)} {
  for (const Node* node : root_.nodes) {
    if (index_of(node->id) >= slots_.size()) slots_.resize(index_of(node->id) + 1);
    slots_[index_of(node->id)] = slots(*node);
  }
  divide(root_, 0, slicing);
}

void DomainTree::divide(Domain& domain, std::size_t depth, Slicing slicing) {
  if (depth == labels_.size()) {
    for (const Node* node : domain.nodes) domain.slots += slots_[index_of(node->id)];
    return;
  }
  absl::flat_hash_map<std::string_view, std::size_t> places;
  for (Node* node : domain.nodes) {
    const std::string* value = find_value(node->spec->labels, labels_[depth]);
    const auto [place, is_new] = places.try_emplace(value_or_none(value), domain.children.size());
    if (is_new) domain.children.push_back({.value = value});
    domain.children[place->second].nodes.push_back(node);
  }
  for (Domain& child : domain.children) {
    divide(child, depth + 1, slicing);
    if (labels_[depth] == slicing.label)
      child.slots -= child.value != nullptr ? child.slots % slicing.size : child.slots;
    domain.slots += child.slots;
  }
}

std::size_t DomainTree::depth_of(std::string_view label) const {
  const auto found = std::ranges::find(labels_, label);
  return found == labels_.end() ? 0 : static_cast<std::size_t>(found - labels_.begin()) + 1;
}

std::vector<const DomainTree::Domain*> DomainTree::at_depth(std::size_t depth) const {
  std::vector<const Domain*> domains = {&root_};
  for (std::size_t level = 0; level < depth; ++level) {
    for (const Domain* parent : std::exchange(domains, {})) {
      for (const Domain& child : parent->children) domains.push_back(&child);
    }
  }
  if (depth != 0) std::erase_if(domains, [](const Domain* domain) { return domain->value == nullptr; });
  return domains;
}

const DomainTree::Domain* DomainTree::around(const Node& node, std::size_t depth) const {
  const Domain* domain = &root_;
  for (const std::string_view label : std::span(labels_).first(depth)) {
    const auto child = std::ranges::find(domain->children, value_or_none(find_value(node.spec->labels, label)),
                                         [](const Domain& part) { return value_or_none(part.value); });
    if (child == domain->children.end()) return nullptr;
    domain = &*child;
  }
  return depth == 0 || domain->value != nullptr ? domain : nullptr;
}

std::vector<Node*> DomainTree::fill_order(const Domain& domain, std::int64_t members) const {
  std::vector<Node*> order;
  order.reserve(domain.nodes.size());
  append_in_fill_order(domain, members, order);
  return order;
}

void DomainTree::append_in_fill_order(const Domain& domain, std::int64_t members, std::vector<Node*>& order) const {
  if (domain.children.empty()) {
    std::vector<Node*> nodes = domain.nodes;
    sort_for_best_fit(nodes, members, [&](const Node* node) { return slots_[index_of(node->id)]; });
    order.insert(order.end(), nodes.begin(), nodes.end());
    return;
  }
  std::vector<const Domain*> parts;
  parts.reserve(domain.children.size());
  for (const Domain& child : domain.children) parts.push_back(&child);
  const auto shares = sort_for_best_fit(parts, members, [](const Domain* part) { return part->slots; });
  for (std::size_t i = 0; i < parts.size(); ++i) append_in_fill_order(*parts[i], shares[i], order);
}

}  // namespace alicorn::engine
