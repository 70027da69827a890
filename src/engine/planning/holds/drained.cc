#include "engine/planning/holds/drained.h"

#include <algorithm>
#include <functional>

#include "engine/planning/gang_search.h"
#include "engine/planning/limits.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

bool quotas_could_ever_fit(const Unit& unit) {
  const Application* gang = own_gang_of(unit);
  return !quota_refusal(unit.application(), unit.size(), [&](const QuotaUsage& quota, const ResourceName& resource) {
    const Total own = gang != nullptr ? gang->used[resource] - gang->never_ending[resource] : 0;
    return std::min(quota.never_ending[resource] + own, quota.used[resource]);
  });
}

DrainedMemory& drained_memory_of(const Unit& unit) {
  return own_gang_of(unit) != nullptr ? unit.memory().drained : unit.pod().pod_set->shape().attached().drained;
}

bool pod_could_ever_fit(const Unit& unit, NodeIndex& index) {
  DrainedMemory& memory = drained_memory_of(unit);
  Trial trial = without_holds(unit);
  NodeSearch search(index, unit.pod().pod_set->shape(), trial, Room::Drained);
  const Node* node = memory.node ? index.order().find(*memory.node) : nullptr;
  if (node != nullptr && search.accepts(*node)) return true;
  node = search.first(memory.no_node, [](const Node&) { return true; });
  memory.node = node != nullptr ? std::optional(node->id) : std::nullopt;
  return node != nullptr;
}

Feasible gang_could_ever_fit(const Unit& gang, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait) {
  const auto minds_other_pods = [&](const PodSet* pod_set) {
    const NodeIndex::Checks checks = index.checks_for(pod_set->shape(), {});
    return !checks || !checks->is_filter_alone() || pod_set->shape()->constraints.rules;
  };
  // Most gangs depend only on the nodes and on the pods that never end, which seldom change.
  const bool reads_all = gang.finishes_gang() || std::ranges::any_of(gang.pod_sets(), minds_other_pods);
  const std::uint64_t version = reads_all ? 2 * state.changes() : (2 * index.lasting_changes()) + 1;

  SearchMemory& memory = gang.memory();
  pacer.run(gang.queue(), memory.for_drained_room, version, wait, [&] {
    Trial trial = without_holds(gang);
    memory.gang_could_start = GangSearch(gang, index, trial, {.room = Room::Drained}).run();
    return false;  // Either answer is remembered, and paid for.
  });
  if (memory.gang_could_start) return Feasible::Yes;
  return memory.for_drained_room.version == version ? Feasible::No : Feasible::NotKnownYet;
}

double shortfall_of(std::span<const Placement> placements, const Unit& unit, const Trial::HoldTest& binds) {
  Trial trial(binds);
  double shortfall = 0;
  for (const Placement& placement : placements) {
    shortfall += shortfall_on(*placement.node, *placement.pod, unit, trial);
    trial.add(placement);
  }
  return shortfall;
}

}  // namespace

Feasible could_ever_start(const Unit& unit, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait) {
  if (lack_of(wait.refusal) == Lack::Quota && !quotas_could_ever_fit(unit)) return Feasible::No;
  if (unit.is_gang()) return gang_could_ever_fit(unit, state, index, pacer, wait);
  return pod_could_ever_fit(unit, index) ? Feasible::Yes : Feasible::No;
}

bool could_be_starved_on(const Node& node, const Resources& size, const Trial& trial) {
  absl::InlinedVector<const Resources::Entry*, 4> lacking;
  for (const Resources::Entry& entry : size) {
    if (entry.amount > node.free[entry.name]) lacking.push_back(&entry);
  }
  return std::ranges::any_of(node.pods, [&](const Pod* pod) {
    if (&*pod->size == &size) return false;
    const auto has_some = [&](const Resources::Entry* entry) { return (*pod->size)[entry->name] > 0; };
    const auto has_less = [&](const Resources::Entry* entry) { return (*pod->size)[entry->name] < entry->amount; };
    return std::ranges::any_of(lacking, has_less) && std::ranges::any_of(lacking, has_some) && trial.will_end(*pod);
  });
}

bool could_be_starved(const Unit& unit, NodeIndex& index) {
  Trial trial = without_holds(unit);
  const auto is_starving = [&](const Node& node) { return could_be_starved_on(node, unit.size(), trial); };
  NodeSearch search(index, unit.pod().pod_set->shape(), trial, Room::Drained);
  return search.first(drained_memory_of(unit).no_smaller_pods, is_starving) != nullptr;
}

double shortfall_on(const Node& node, const Pod& pod, const Unit& unit, const Trial& trial) {
  double shortfall = 0;
  for (const auto& [resource, amount] : *pod.size) {
    const Total lacking = std::clamp<Total>(amount - trial.room(node, resource, Room::Soon), 0, amount);
    shortfall += static_cast<double>(lacking) / static_cast<double>(unit.size()[resource]);
  }
  return shortfall;
}

std::optional<HoldChoice> closest_nodes(const Unit& unit, Pod& pod, NodeIndex& index, const Trial::HoldTest& binds,
                                        const constraints::NodeSet& mask) {
  Trial trial(binds, own_gang_of(unit));
  // Of equally close nodes, one that the unit has already is best, and one that others hold is worst.
  const auto score = [&](const Pod& member, const Node& node) {
    const int sharing = (trial.moves().on(node.id).empty() ? 0 : -1) + (trial.is_held(node) ? 2 : 0);
    return shortfall_on(node, member, unit, trial) + (sharing * kShortfallTolerance);
  };
  HoldChoice choice;
  if (unit.is_gang()) {
    const auto cost = [&](const Pod& member, const Node& node) { return MemberCost{.score = score(member, node)}; };
    GangSearch search(unit, index, trial, {.room = Room::Drained, .mask = &mask, .cost = cost});
    if (!search.run()) return std::nullopt;
    choice.placements = search.placements();
  } else {
    Node* node = NodeSearch(index, pod.pod_set->shape(), trial, Room::Drained, &mask).best([&](const Node& candidate) {
      return could_be_starved_on(candidate, *pod.size, trial) ? std::optional(score(pod, candidate)) : std::nullopt;
    });
    if (node == nullptr) return std::nullopt;
    choice.placements = {{.pod = &pod, .node = node}};
  }
  choice.shortfall = shortfall_of(choice.placements, unit, binds);
  return choice;
}

std::optional<double> shortfall_where_held(const Unit& unit, NodeIndex& index) {
  Trial trial(std::bind_front(&HoldRights::binds_holder, HoldRights(unit)), own_gang_of(unit));
  double shortfall = 0;
  for (Pod* pod : unit.hold()->pods) {
    const Shape& shape = pod->pod_set->shape();
    Node& node = *pod->nominated_node;
    if (!shape->unsupported.empty() || !NodeSearch(index, shape, trial, Room::Drained).accepts(node))
      return std::nullopt;
    shortfall += shortfall_on(node, *pod, unit, trial);
    if (unit.is_gang()) trial.add({.pod = pod, .node = &node});
  }
  return shortfall;
}

constraints::NodeSet nodes_with_room_for(const Unit& unit, NodeIndex& index, NodeSearch::Test wanted) {
  Trial trial = without_holds(unit);
  constraints::NodeSet nodes;
  for (const PodSet* pod_set : unit.pod_sets()) {
    NodeSearch(index, pod_set->shape(), trial, Room::Drained).scan([&](Node& node) {
      if (wanted(node)) nodes.add(node.id);
      return false;
    });
  }
  return nodes;
}

}  // namespace alicorn::engine
