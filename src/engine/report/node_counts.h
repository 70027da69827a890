#pragma once

#include <optional>
#include <string>

#include "engine/search/node_index.h"
#include "engine/search/trial.h"
#include "model/explanation.h"

namespace alicorn::engine {

// What each node has against a shape that fits none.
struct NodeCounts {
  NodesInTheWay nodes;
  const Node* nearest = nullptr;
  std::optional<constraints::Reason> nearest_rule;
  std::optional<constraints::ClaimFault> nearest_fault;  // The selector that gives an error there.
  Resources nearest_free;
  std::string by_rules;       // "<reason> (<n>x); " for each rule that refuses it somewhere, sorted.
  std::string fragmentation;  // A phrase, if that is why it lacks GPUs.
};

// The trial has the members of its gang that did find room.
NodeCounts count_nodes(const Shape& shape, NodeIndex& index, Trial& trial);

// "0/300 nodes are available: 280 Insufficient cpu, 20 node(s) had untolerated taint"
std::string text_of(const NodeCounts& counts);

}  // namespace alicorn::engine
