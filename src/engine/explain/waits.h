#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <string>
#include <vector>

#include "engine/fit/node_finder.h"
#include "engine/fit/refusal.h"
#include "engine/ordering/lane.h"
#include "model/view.h"

namespace alicorn::engine {

// Puts refusals into words, for one view.
class WaitDescriber {
 public:
  WaitDescriber(NodeFinder& finder, const std::vector<Node*>& nodes) : finder_(finder), nodes_(nodes) {}

  WaitRow describe(const Lane& lane, const Refusal& refusal);

 private:
  // Counting takes a look at every node for every shape, on the engine's thread. Past this, it is left out.
  static constexpr std::size_t kMostNodeVisits = 1'000'000;

  const std::string& count_nodes_by_reason(const Shape& shape);

  NodeFinder& finder_;
  const std::vector<Node*>& nodes_;
  absl::flat_hash_map<Shape, std::string> counted_;
};

}  // namespace alicorn::engine
