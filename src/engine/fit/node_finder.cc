#include "engine/fit/node_finder.h"

#include "constraints/peers/pod_affinity.h"

namespace alicorn::engine {

void NodeFinder::set_policy(const NodeSortPolicy& policy, ResourceNames& names) {
  order_.set_policy(policy, names);
  order_.first([this](Node& node) {
    changes_.note(node);
    return false;
  });
}

Shape NodeFinder::shape_of(const Pod& pod) {
  return shapes_.intern(ShapeKey{.size = pod.size,
                                 .filter = rules_.filters().intern(*pod.spec->node_filter),
                                 .occupant = pod.occupant,
                                 .unsupported = *pod.spec->unsupported,
                                 .passes_reservations = pod.trusted_daemon});
}

std::expected<constraints::PodChecks, constraints::ClaimFault> NodeFinder::checks_for(const Shape& shape,
                                                                                      const constraints::Trial& trial) {
  return rules_.prepare({.filter = shape->filter, .occupant = shape->occupant, .tallies = shape.attached().tallies},
                        trial);
}

std::expected<constraints::PodChecks, constraints::ClaimFault> NodeFinder::checks_for(const Shape& shape) {
  auto checks = checks_for(shape, no_trial_);
  if (checks) checks->add(company_check(shape, {}));
  return checks;
}

bool NodeFinder::has_company(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const constraints::NodeCheck refusal = company_check(shape, trial);
  return !refusal || !refusal(node.id);
}

constraints::NodeCheck NodeFinder::company_check(const Shape& shape, constraints::Trial trial) {
  if (preemptors_undone_.empty() || !shape->occupant.rules || shape->occupant.rules->affinity.empty()) return {};
  for (const auto& [serial, move] : preemptors_undone_) trial.push_back(move);
  return constraints::prepare_pod_affinity(
      {.filter = shape->filter, .occupant = shape->occupant, .tallies = shape.attached().tallies}, rules_.census(),
      trial);
}

bool NodeFinder::allows(const Shape& shape, const Node& node, const constraints::Trial& trial) {
  const auto checks = checks_for(shape, trial);
  return checks && !checks->refusal(node.id);
}

std::expected<Node*, Refusal> NodeFinder::find(const Shape& shape) {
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
      NoNode{memory.tallies.arrivals_can_help() ? std::optional(memory.tallies.arrivals()) : std::nullopt});
}

Node* NodeFinder::find_to_reserve(const Shape& shape) {
  const auto checks = checks_for(shape);
  if (!checks) return nullptr;
  return shape.attached().to_reserve.best(
      {.size = *shape->size, .checks = *checks, .order = order_, .changes = changes_});
}

// Has no answer if many nodes have gained.
std::optional<Node*> NodeFinder::search_gains_since(std::uint64_t since, const Search& search) const {
  Node* best = nullptr;
  std::size_t looked_at = 0;
  for (Node* node : gains_.since(since)) {
    if (++looked_at > kFew) return std::nullopt;
    best = better(best, *node, search);
  }
  return best;
}

Node* NodeFinder::search_all(const Search& search) {
  const constraints::FilterResult& filter = search.checks.filter();
  if (filter.admitted_count > kFew) {
    return order_.first(search.size, [&](const Node& node) { return search.accepts(node); });
  }
  Node* best = nullptr;
  filter.admitted.for_each([&](NodeId id) { best = better(best, order_.node(id), search); });
  return best;
}

Node* NodeFinder::better(Node* best, Node& candidate, const Search& search) const {
  if (best != nullptr && order_.precedes(*best, candidate)) return best;
  return search.size.fits_in(candidate.free) && search.accepts(candidate) ? &candidate : best;
}

void NodeFinder::node_changed(Node& node, const NodeSpec* before) {
  rules_.filters().node_changed(node.id, before, node.spec.get());
  order_.update(node);
  note_gain(node);
}

// The rules see the member in place of a placeholder that is being replaced, or they would count both.
void NodeFinder::pod_arrived(Node& node, const Pod& pod) {
  if (pod.exit != Exit::Replaced) rules_.apply({.occupant = &pod.occupant, .node = node.id, .pods = 1});
  order_.update(node);
  changes_.note(node);
}

void NodeFinder::pod_left(Node& node, const Pod& pod) {
  if (pod.exit != Exit::Replaced) rules_.apply({.occupant = &pod.occupant, .node = node.id, .pods = -1});
  order_.update(node);
  note_gain(node);
}

void NodeFinder::claim_made(Node& node, const Pod& pod) {
  if (pod.claim->stands_in()) pod_arrived(node, pod);
  changes_.note(node);
  if (pod.claim->kind != ClaimKind::Preemption) return;
  preemptors_undone_[pod.claim->serial] = {.occupant = &pod.occupant, .node = node.id, .pods = -1};
}

void NodeFinder::claim_ended(Node& node, const Pod& pod) {
  if (pod.claim->stands_in()) pod_left(node, pod);
  preemptors_undone_.erase(pod.claim->serial);
  note_gain(node);
}

void NodeFinder::note_gain(Node& node) {
  gains_.note(node);
  changes_.note(node);
}

}  // namespace alicorn::engine
