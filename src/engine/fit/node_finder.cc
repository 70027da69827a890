#include "engine/fit/node_finder.h"

#include <ranges>

namespace alicorn::engine {

Shape NodeFinder::shape_of(const Pod& pod) {
  return shapes_.intern(ShapeKey{.size = pod.size,
                                 .filter = rules_.filters().intern(pod.spec->node_filter),
                                 .occupant = pod.occupant,
                                 .unsupported = pod.spec->unsupported});
}

std::expected<constraints::PodChecks, constraints::ClaimFault> NodeFinder::checks_for(const Shape& shape) {
  return rules_.prepare({.filter = shape->filter, .occupant = shape->occupant, .tallies = shape.attached().tallies},
                        no_trial_);
}

std::expected<Node*, Refusal> NodeFinder::find(const Shape& shape) {
  const auto checks = checks_for(shape);
  if (!checks) return std::unexpected(checks.error());
  const Search search{.size = *shape->size, .checks = *checks};
  ShapeMemory& memory = shape.attached();

  std::optional<Node*> node;
  if (memory.fitted_nowhere_at && memory.context == checks->context())
    node = search_gains_since(*memory.fitted_nowhere_at, search);
  if (!node) node = search_all(search);
  if (*node != nullptr) return *node;

  memory.fitted_nowhere_at = gain_count_;
  memory.context = checks->context();
  return std::unexpected(
      NoNode{memory.tallies.arrivals_can_help() ? std::optional(memory.tallies.arrivals()) : std::nullopt});
}

// Has no answer if many nodes have gained.
std::optional<Node*> NodeFinder::search_gains_since(std::uint64_t since, const Search& search) const {
  Node* best = nullptr;
  std::size_t looked_at = 0;
  for (const auto& [gain, node] : std::views::reverse(by_latest_gain_)) {
    if (gain <= since) break;
    if (++looked_at > kFew) return std::nullopt;
    best = better(best, *node, search);
  }
  return best;
}

Node* NodeFinder::search_all(const Search& search) {
  const constraints::FilterResult& filter = search.checks.filter();
  if (filter.admitted_count > kFew) {
    return order_.first(search.size, [&](const Node& node) { return !search.checks.refusal(node.id); });
  }
  Node* best = nullptr;
  filter.admitted.for_each([&](NodeId id) { best = better(best, order_.node(id), search); });
  return best;
}

Node* NodeFinder::better(Node* best, Node& candidate, const Search& search) const {
  if (best != nullptr && order_.precedes(*best, candidate)) return best;
  return search.size.fits_in(candidate.free) && !search.checks.refusal(candidate.id) ? &candidate : best;
}

void NodeFinder::node_changed(Node& node, const NodeSpec* before) {
  rules_.filters().node_changed(node.id, before, node.spec.get());
  order_.update(node);
  note_gain(node);
}

void NodeFinder::pod_arrived(Node& node, const Pod& pod) {
  rules_.apply({.occupant = &pod.occupant, .node = node.id, .pods = 1});
  order_.update(node);
}

void NodeFinder::pod_left(Node& node, const Pod& pod) {
  rules_.apply({.occupant = &pod.occupant, .node = node.id, .pods = -1});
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
