#include "engine/planning/holds/drained.h"

#include <algorithm>
#include <memory>

namespace alicorn::engine {
namespace {

DrainedMemory& shared_memory_of(const Shape& shape) {
  std::unique_ptr<DrainedMemory>& shared = shape.attached().drained;
  if (!shared) shared = std::make_unique<DrainedMemory>();
  return *shared;
}

}  // namespace

bool minds_other_pods(const Unit& unit, NodeIndex& index) {
  return std::ranges::any_of(unit.pod_sets(), [&](const PodSet* pod_set) {
    return pod_set->shape()->constraints.rules || index.minds_other_pods(pod_set->shape(), {});
  });
}

DrainedMemory& drained_memory_of(const Unit& unit) {
  return own_gang_of(unit) != nullptr ? unit.memory().drained : shared_memory_of(unit.pod().pod_set->shape());
}

// The first classes in line are asked by all behind them, so the answer is kept, unless it depends on their own gang.
void remove_nodes_usable_by(const PodSet& pod_set, constraints::NodeSet& nodes, NodeIndex& index) {
  const Unit unit(pod_set.first_pod());
  Trial trial = without_holds(unit);
  NodeSearch search(index, pod_set.shape(), trial, Room::Drained);
  constexpr std::size_t kFewNodes = 64;
  if (nodes.size() > kFewNodes && !unit.application().is_gang_with_placed_pods()) {
    AcceptedNodes& usable = shared_memory_of(pod_set.shape()).usable;
    search.find_all(usable);
    nodes -= usable.nodes;
    return;
  }
  constraints::NodeSet(nodes).for_each([&](NodeId id) {
    if (search.accepts(index.order().node(id))) nodes.remove(id);
  });
}

bool could_be_starved_on(const Node& node, const Resources& size, const Trial& trial, WorkMeter& work) {
  absl::InlinedVector<const Resources::Entry*, 4> lacking;
  for (const Resources::Entry& entry : size) {
    if (entry.amount > node.free[entry.name]) lacking.push_back(&entry);
  }
  const bool may_lack_parts = lacking.empty() && node.shares_devices_with(size);
  return std::ranges::any_of(node.pods, [&](const Pod* pod) {
    ++work.visits;
    if (may_lack_parts) return node.shares_devices_with(*pod->size) && trial.will_end(*pod);
    if (&*pod->size == &size) return false;
    const auto has_some = [&](const Resources::Entry* entry) { return (*pod->size)[entry->name] > 0; };
    const auto has_less = [&](const Resources::Entry* entry) { return (*pod->size)[entry->name] < entry->amount; };
    return std::ranges::any_of(lacking, has_less) && std::ranges::any_of(lacking, has_some) && trial.will_end(*pod);
  });
}

bool could_be_starved(const Unit& unit, NodeIndex& index) {
  Trial trial = without_holds(unit);
  const auto is_starving = [&](const Node& node) {
    return could_be_starved_on(node, unit.size(), trial, index.work());
  };
  NodeSearch search(index, unit.pod().pod_set->shape(), trial, Room::Drained);
  return search.first(drained_memory_of(unit).no_smaller_pods, is_starving) != nullptr;
}

}  // namespace alicorn::engine
