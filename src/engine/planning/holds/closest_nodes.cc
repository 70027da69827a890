#include "engine/planning/holds/closest_nodes.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

auto lowest_shortfall_of(const Pod& pod, const Unit& unit) {
  return [&](const Resources& room) {
    return shortfall_with(pod, unit, [&](const ResourceName& resource) { return room[resource]; });
  };
}

// A gang of n can want only the n closest nodes of each shape, unless its members mind where the others are.
constraints::NodeSet nodes_worth_comparing(const Unit& gang, NodeIndex& index, Trial& trial,
                                           const constraints::NodeSet& mask,
                                           absl::FunctionRef<double(const Pod&, const Node&)> score) {
  constexpr std::size_t kMostShapes = 8;
  const auto minds_members = [](const PodSet* pod_set) {
    return pod_set->shape()->constraints.depends_on_other_pods();
  };
  if (gang.has_topology() || gang.pod_sets().size() > kMostShapes ||
      std::ranges::any_of(gang.pod_sets(), minds_members))
    return mask;
  constraints::NodeSet nodes;
  for (const PodSet* pod_set : gang.pod_sets()) {
    const Pod& member = pod_set->first_pod();
    nodes |= NodeSearch(index, pod_set->shape(), trial, Room::Drained, &mask)
                 .several_best(gang.pod_count(), std::bind_front(score, std::cref(member)),
                               lowest_shortfall_of(member, gang));
  }
  return nodes;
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

double shortfall_on(const Node& node, const Pod& pod, const Unit& unit, const Trial& trial) {
  return shortfall_with(pod, unit,
                        [&](const ResourceName& resource) { return trial.room(node, resource, Room::Soon); });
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
    const constraints::NodeSet nodes = nodes_worth_comparing(unit, index, trial, mask, score);
    GangSearch search(unit, index, trial, {.room = Room::Drained, .mask = &nodes, .cost = cost});
    if (!search.run()) return std::nullopt;
    choice.placements = search.placements();
  } else {
    Node* node =
        NodeSearch(index, pod.pod_set->shape(), trial, Room::Drained, &mask)
            .best(std::bind_front(score, std::cref(pod)), lowest_shortfall_of(pod, unit), [&](const Node& candidate) {
              return could_be_starved_on(candidate, *pod.size, trial, index.work());
            });
    if (node == nullptr) return std::nullopt;
    choice.placements = {{.pod = &pod, .node = node}};
  }
  choice.shortfall = shortfall_of(choice.placements, unit, binds);
  return choice;
}

// All holds of one shape ask this after each event, so they share what is known of the closest such node.
std::optional<HoldChoice> closer_unheld_node(const Unit& single_pod, double to_beat, NodeIndex& index) {
  Pod& pod = single_pod.pod();
  DrainedMemory& memory = drained_memory_of(single_pod);
  Trial trial = without_holds(single_pod);
  NodeSearch search(index, pod.pod_set->shape(), trial, Room::Drained);
  const auto shortfall = [&](const Node& node) {
    return node.holds.empty() ? shortfall_on(node, pod, single_pod, trial) : NodeSearch::kRuledOut;
  };
  const auto is_worth_holding = [&](const Node& node) {
    return could_be_starved_on(node, *pod.size, trial, index.work());
  };
  const auto is_closer = [&](const Node& node) {
    return shortfall(node) < memory.least_shortfall && is_worth_holding(node);
  };
  if (to_beat <= memory.least_shortfall && search.still_misses(memory.no_closer_node, is_closer)) return std::nullopt;

  Node* node = search.best(shortfall, lowest_shortfall_of(pod, single_pod), is_worth_holding);
  memory.least_shortfall = node != nullptr ? shortfall(*node) : NodeSearch::kRuledOut;
  search.remember(memory.no_closer_node);
  if (to_beat <= memory.least_shortfall) return std::nullopt;
  return HoldChoice{.placements = {{.pod = &pod, .node = node}}, .shortfall = memory.least_shortfall};
}

void keep_members_in_place(std::vector<Placement>& placements) {
  absl::flat_hash_map<std::pair<const PodSet*, const Node*>, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < placements.size(); ++i)
    places[{placements[i].pod->pod_set, placements[i].node}].push_back(i);

  std::vector<Pod*> stays_in(placements.size());
  absl::flat_hash_map<const PodSet*, std::vector<Pod*>> movers;
  for (const auto& [pod, node] : placements) {
    std::vector<std::size_t>& on_own_node = places[{pod->pod_set, pod->nominated_node}];
    if (on_own_node.empty()) {
      movers[pod->pod_set].push_back(pod);
    } else {
      stays_in[on_own_node.back()] = pod;
      on_own_node.pop_back();
    }
  }
  for (std::size_t i = 0; i < placements.size(); ++i) {
    std::vector<Pod*>& of_group = movers[placements[i].pod->pod_set];
    placements[i].pod = stays_in[i] != nullptr ? stays_in[i] : of_group.back();
    if (stays_in[i] == nullptr) of_group.pop_back();
  }
}

std::optional<double> shortfall_where_held(const Unit& unit, NodeIndex& index) {
  if (!still_meets_topology(unit, *unit.hold(), index)) return std::nullopt;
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
