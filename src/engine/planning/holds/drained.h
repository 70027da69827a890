#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/planning/search_pacer.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_search.h"

// What a unit could do on drained nodes: once every pod that can end has ended.
namespace alicorn::engine {

// Two shortfalls that differ by less than this are equal.
constexpr double kShortfallTolerance = 1e-9;

// For a Trial: a gang's pods never end while another of its pods waits for them.
inline const Application* own_gang_of(const Unit& unit) {
  return unit.application().gang ? &unit.application() : nullptr;
}

inline Trial without_holds(const Unit& unit) {
  return Trial([](const Nomination&) { return false; }, own_gang_of(unit));
}

enum class Feasible : std::uint8_t { No, Yes, NotKnownYet };

// Whether the unit's quotas and the nodes would then have room for all of it, with no regard for holds.
Feasible could_ever_start(const Unit& unit, const State& state, NodeIndex& index, SearchPacer& pacer, Wait& wait);

// Whether pods could end on the node one by one, and each leave too little room for this size, so that smaller pods
// take it. Where that cannot happen the order alone serves the unit, and it needs no hold.
bool could_be_starved_on(const Node& node, const Resources& size, const Trial& trial);
// Whether that is so on any node that a single pod could use.
bool could_be_starved(const Unit& unit, NodeIndex& index);

// How much of the pod the node still lacks once the pods that are leaving have gone, in shares of the unit's size.
double shortfall_on(const Node& node, const Pod& pod, const Unit& unit, const Trial& trial);

struct HoldChoice {
  std::vector<Placement> placements;
  double shortfall = 0;
};

// The drained nodes on which the unit lacks least now. `pod` stands for a unit that is no gang.
std::optional<HoldChoice> closest_nodes(const Unit& unit, Pod& pod, NodeIndex& index, const Trial::HoldTest& binds,
                                        const constraints::NodeSet& mask);
// What the unit lacks on the nodes that it holds. Unset if they would no longer do, even when drained.
std::optional<double> shortfall_where_held(const Unit& unit, NodeIndex& index);

// The nodes on which some pod of the unit would have room once they are drained, and that `wanted` agrees to.
constraints::NodeSet nodes_with_room_for(const Unit& unit, NodeIndex& index, NodeSearch::Test wanted);

}  // namespace alicorn::engine
