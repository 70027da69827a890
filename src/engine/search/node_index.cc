#include "engine/search/node_index.h"

#include "constraints/peers/pod_affinity.h"

namespace alicorn::engine {

void NodeIndex::set_policy(const NodeSortPolicy& policy, ResourceNames& names) {
  order_.set_policy(policy, names);
  order_.first([this](Node& node) {
    changes_.note(node);
    return false;
  });
}

Shape NodeIndex::shape_of(const Pod& pod) {
  return shapes_.intern(ShapeKey{.size = pod.size,
                                 .filter = rules_.filters().intern(*pod.spec->node_filter),
                                 .constraints = pod.constraints,
                                 .unsupported = *pod.spec->unsupported,
                                 .passes_reservations = pod.trusted_daemon});
}

std::expected<constraints::PodChecks, constraints::ClaimFault> NodeIndex::checks_for(const Shape& shape,
                                                                                     const constraints::Trial& trial) {
  return rules_.prepare(
      {.filter = shape->filter, .constraints = shape->constraints, .counters = shape.attached().counters}, trial);
}

std::expected<constraints::PodChecks, constraints::ClaimFault> NodeIndex::checks_for(const Shape& shape) {
  auto checks = checks_for(shape, no_trial_);
  if (checks) checks->add(pod_affinity_check(shape, {}));
  return checks;
}

bool NodeIndex::meets_pod_affinity(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const constraints::NodeCheck refusal = pod_affinity_check(shape, trial);
  return !refusal || !refusal(node.id);
}

constraints::NodeCheck NodeIndex::pod_affinity_check(const Shape& shape, constraints::Trial trial) {
  if (preemptors_undone_.empty() || !shape->constraints.rules || shape->constraints.rules->affinity.empty()) return {};
  for (const auto& [serial, move] : preemptors_undone_) trial.push_back(move);
  return constraints::prepare_pod_affinity(
      {.filter = shape->filter, .constraints = shape->constraints, .counters = shape.attached().counters},
      rules_.pod_labels(), trial);
}

bool NodeIndex::allows(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const auto checks = checks_for(shape, trial);
  return checks && !checks->refusal(node.id);
}

std::expected<Node*, Refusal> NodeIndex::find(const Shape& shape) {
  const auto checks = checks_for(shape);
  if (!checks) return std::unexpected(checks.error());
  const Search search{.size = *shape->size, .checks = *checks, .passes_reservations = shape->passes_reservations};
  ShapeMemory& memory = shape.attached();

  std::optional<Node*> node;
  if (memory.no_room && memory.no_room->context == checks->context())
    node = search_gains_since(memory.no_room->gains, search);
  if (!node) node = search_all(search);
  if (*node != nullptr) return *node;

  memory.no_room = {.gains = gains_.count(), .context = checks->context()};
  return std::unexpected(
      NoNode{memory.counters.arrivals_can_help() ? std::optional(memory.counters.arrivals()) : std::nullopt});
}

Node* NodeIndex::find_to_reserve(const Shape& shape) {
  const auto checks = checks_for(shape);
  if (!checks) return nullptr;
  return shape.attached().to_reserve.best(
      {.size = *shape->size, .checks = *checks, .order = order_, .changes = changes_});
}

// Has no answer if many nodes have gained.
std::optional<Node*> NodeIndex::search_gains_since(std::uint64_t since, const Search& search) const {
  Node* best = nullptr;
  std::size_t looked_at = 0;
  for (Node* node : gains_.since(since)) {
    if (++looked_at > kFew) return std::nullopt;
    best = better(best, *node, search);
  }
  return best;
}

Node* NodeIndex::search_all(const Search& search) {
  const constraints::FilterResult& filter = search.checks.filter();
  if (filter.admitted_count > kFew) {
    return order_.first(search.size, [&](const Node& node) { return search.accepts(node); });
  }
  Node* best = nullptr;
  filter.admitted.for_each([&](NodeId id) { best = better(best, order_.node(id), search); });
  return best;
}

Node* NodeIndex::better(Node* best, Node& candidate, const Search& search) const {
  if (best != nullptr && order_.precedes(*best, candidate)) return best;
  return search.size.fits_in(candidate.free) && search.accepts(candidate) ? &candidate : best;
}

void NodeIndex::node_changed(Node& node, const NodeSpec* before) {
  rules_.filters().node_changed(node.id, before, node.spec.get());
  order_.update(node);
  note_gain(node);
}

// The rules see the member in place of a placeholder that is being replaced, or they would count both.
void NodeIndex::pod_arrived(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced)
    rules_.apply({.constraints = &pod.constraints, .node = node.id, .pods = 1});
  order_.update(node);
  changes_.note(node);
}

void NodeIndex::pod_left(Node& node, const Pod& pod) {
  if (pod.deletion != DeletionReason::Replaced)
    rules_.apply({.constraints = &pod.constraints, .node = node.id, .pods = -1});
  order_.update(node);
  note_gain(node);
}

void NodeIndex::nomination_made(Node& node, const Pod& pod) {
  if (pod.nomination->stands_in()) pod_arrived(node, pod);
  changes_.note(node);
  if (pod.nomination->kind != NominationKind::Preemption) return;
  preemptors_undone_[pod.nomination->serial] = {.constraints = &pod.constraints, .node = node.id, .pods = -1};
}

void NodeIndex::nomination_ended(Node& node, const Pod& pod) {
  if (pod.nomination->stands_in()) pod_left(node, pod);
  preemptors_undone_.erase(pod.nomination->serial);
  note_gain(node);
}

void NodeIndex::note_gain(Node& node) {
  gains_.note(node);
  changes_.note(node);
}

}  // namespace alicorn::engine
