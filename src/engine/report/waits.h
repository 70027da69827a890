#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <optional>
#include <string>

#include "engine/queueing/decision.h"
#include "engine/queueing/pod_set.h"
#include "engine/report/node_counts.h"
#include "model/explanation.h"
#include "model/view.h"

namespace alicorn::engine {

Cause cause_of(const Refusal& refusal, const Pod& pod);
// The limit that the refusal is about, if it is about one.
std::optional<LimitInTheWay> limit_of(const Refusal& refusal, const Resources& size);
// "root.ml", "user ann in root.ml"
std::string title_of(const LimitInTheWay& limit);
std::string describe_gates(const PodSpec& pod);

// Puts refusals into words, while the state stands still.
class WaitDescriber {
 public:
  WaitDescriber(NodeIndex& index, std::size_t node_count) : index_(index), node_count_(node_count) {}

  WaitRow row_of(const PodSet& pod_set, const Wait& wait);
  std::string message_of(const PodSet& pod_set, const Refusal& refusal);
  const NodeCounts& nodes_against(const Shape& shape);

 private:
  // Counting takes a look at every node for every shape, on the engine's thread. Past this, it is left out.
  static constexpr std::size_t kMostNodeVisits = 1'000'000;

  NodeIndex& index_;
  std::size_t node_count_;
  absl::node_hash_map<Shape, NodeCounts> counted_;
};

}  // namespace alicorn::engine
