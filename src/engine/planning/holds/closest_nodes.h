#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/planning/holds/drained.h"

// Which nodes to hold: those on which the unit lacks least.
namespace alicorn::engine {

// Two shortfalls that differ by less than this are equal.
constexpr double kShortfallTolerance = 1e-9;

// How much of the pod is lacking where `room_in` gives the room in each resource, in shares of the unit's size.
double shortfall_with(const Pod& pod, const Unit& unit, const auto& room_in) {
  double shortfall = 0;
  for (const auto& [resource, amount] : *pod.size) {
    const Total lacking = std::clamp<Total>(amount - room_in(resource), 0, amount);
    if (lacking != 0) shortfall += static_cast<double>(lacking) / static_cast<double>(unit.size()[resource]);
  }
  return shortfall;
}
// The same for a node, once the pods that are leaving it have gone.
double shortfall_on(const Node& node, const Pod& pod, const Unit& unit, const Trial& trial);

struct HoldChoice {
  std::vector<Placement> placements;
  double shortfall = 0;
};

// The drained nodes on which the unit lacks least now. `pod` stands for a unit that is no gang.
std::optional<HoldChoice> closest_nodes(const Unit& unit, Pod& pod, NodeIndex& index, const Trial::HoldTest& binds,
                                        const constraints::NodeSet& mask);
// The node that nobody holds on which the pod lacks least, if that is less than `to_beat`.
std::optional<HoldChoice> closer_unheld_node(const Unit& single_pod, double to_beat, NodeIndex& index);
// The members of a group are alike. This deals out the chosen nodes so that few of them have to leave the one they
// hold.
void keep_members_in_place(std::vector<Placement>& placements);
// What the unit lacks on the nodes that it holds. Unset if they would no longer do, even when drained.
std::optional<double> shortfall_where_held(const Unit& unit, NodeIndex& index);

// The nodes on which some pod of the unit would have room once they are drained, and that `wanted` agrees to.
constraints::NodeSet nodes_with_room_for(const Unit& unit, NodeIndex& index, NodeSearch::Test wanted);

}  // namespace alicorn::engine
