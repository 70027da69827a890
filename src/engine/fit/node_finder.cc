#include "engine/fit/node_finder.h"

#include <ranges>

namespace alicorn::engine {

Shape NodeFinder::shape_of(const Pod& pod) {
  return shapes_.intern(ShapeKey{
      .size = pod.size, .filter = filters_.intern(pod.spec->node_filter), .unsupported = pod.spec->unsupported});
}

Node* NodeFinder::find(const Shape& shape) {
  const std::optional<Node*> recent = search_recent_gains(shape);
  Node* node = recent ? *recent : search_all(shape);
  if (node == nullptr) shape.attached().fitted_nowhere_at = gain_count_;
  return node;
}

std::optional<constraints::Reason> NodeFinder::broken_rule(const Shape& shape, const Node& node) const {
  return filters_.evaluate(shape->filter).refusal(node.id);
}

// Has no answer if the shape has never been refused, or if many nodes have gained since.
std::optional<Node*> NodeFinder::search_recent_gains(const Shape& shape) const {
  const std::optional<std::uint64_t> since = shape.attached().fitted_nowhere_at;
  if (!since) return std::nullopt;
  Node* best = nullptr;
  std::size_t looked_at = 0;
  for (const auto& [gain, node] : std::views::reverse(by_latest_gain_)) {
    if (gain <= *since) break;
    if (++looked_at > kFew) return std::nullopt;
    best = better(best, *node, shape);
  }
  return best;
}

Node* NodeFinder::search_all(const Shape& shape) {
  const constraints::FilterResult& filter = filters_.evaluate(shape->filter);
  if (filter.admitted_count > kFew) {
    return order_.first(*shape->size, [&](const Node& node) { return filter.admitted.contains(node.id); });
  }
  Node* best = nullptr;
  filter.admitted.for_each([&](NodeId id) { best = better(best, order_.node(id), shape); });
  return best;
}

Node* NodeFinder::better(Node* best, Node& candidate, const Shape& shape) const {
  if (best != nullptr && order_.precedes(*best, candidate)) return best;
  return shape->size->fits_in(candidate.free) && !broken_rule(shape, candidate) ? &candidate : best;
}

void NodeFinder::node_changed(Node& node, const NodeSpec* before) {
  filters_.node_changed(node.id, before, node.spec.get());
  order_.update(node);
  note_gain(node);
}

void NodeFinder::pod_arrived(Node& node, const Pod& /*pod*/) { order_.update(node); }

void NodeFinder::pod_left(Node& node, const Pod& /*pod*/) {
  order_.update(node);
  note_gain(node);
}

void NodeFinder::note_gain(Node& node) {
  if (index_of(node.id) >= latest_gain_.size()) latest_gain_.resize(index_of(node.id) + 1);
  std::uint64_t& latest = latest_gain_[index_of(node.id)];
  by_latest_gain_.erase(latest);
  latest = ++gain_count_;
  if (node.known()) by_latest_gain_.emplace(latest, &node);
}

}  // namespace alicorn::engine
