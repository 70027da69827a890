#pragma once

#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

// A hold keeps a unit's place in the order, and must not jump it. So no unit holds a node that a unit ahead of it waits
// for and could use, until that one has started or holds nodes of its own. `pod` stands for the unit in the order.
namespace alicorn::engine {

// Only the first few of each queue look for nodes to hold, or every event would cost a search for each waiting class.
bool is_near_front_of_queue(const Pod& pod, const Backlog& backlog);

// Whether the refused class keeps every class behind it with the same need of room from holding any node.
bool keeps_equals_from_holding(const PodSet& pod_set, NodeIndex& index);

// Of a queue's gangs that want the same nodes, only the first has a planned start. A second would take the nodes that
// the first leaves to backfill, and be left with the last to come free. Returns those holds, for a gang without one.
std::vector<Nomination*> planned_rivals_of(const Unit& unit, const State& state, NodeIndex& index);

// The nodes that nobody ahead of the unit waits for. Some that it could not use, even when drained, may be left out.
constraints::NodeSet nodes_open_to_hold(const Unit& unit, const Pod& pod, const Backlog& backlog, NodeIndex& index);

}  // namespace alicorn::engine
