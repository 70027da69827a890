#pragma once

#include "engine/queueing/unit.h"
#include "engine/search/node_search.h"

// What a unit could do on drained nodes: once every pod that can end has ended.
namespace alicorn::engine {

// For a Trial: a gang's pods never end while another of its pods waits for them.
inline const Application* own_gang_of(const Unit& unit) {
  return unit.application().has_gang() ? &unit.application() : nullptr;
}

inline Trial without_holds(const Unit& unit) {
  return Trial([](const Nomination&) { return false; }, own_gang_of(unit));
}

// Whether where some pod of the unit can go depends on where other pods are.
bool minds_other_pods(const Unit& unit, NodeIndex& index);

DrainedMemory& drained_memory_of(const Unit& unit);

// Removes the nodes that the pods could use once they are drained.
void remove_nodes_usable_by(const PodSet& pod_set, constraints::NodeSet& nodes, NodeIndex& index);

// Whether pods could end on the node one by one, and each leave too little room for this size, so that smaller pods
// take it. Where that cannot happen the order alone serves the unit, and it needs no hold.
bool could_be_starved_on(const Node& node, const Resources& size, const Trial& trial, WorkMeter& work);
// Whether that is so on any node that a single pod could use.
bool could_be_starved(const Unit& unit, NodeIndex& index);

}  // namespace alicorn::engine
