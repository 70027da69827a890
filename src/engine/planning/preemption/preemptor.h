#pragma once

#include <cstddef>
#include <expected>
#include <optional>
#include <utility>
#include <vector>

#include "engine/planning/preemption/scope.h"
#include "engine/queueing/decision.h"
#include "engine/search/node_index.h"
#include "engine/search/trial.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Plans the preemption that lets a waiting pod run. It changes nothing but the trial, from which a plan's victims are
// removed. A plan has no victims if enough pods are leaving already: its nomination then keeps their room for the pod.
class Preemptor {
 public:
  using Outcome = std::expected<Nominate, PreemptionStatus>;

  Preemptor(State& state, NodeIndex& index, std::size_t& visits) : state_(state), index_(index), visits_(visits) {}

  // What keeps the pod from preempting for its guarantee, however long it waits.
  std::optional<PreemptionStatus> obstacle(const Pod& pod, const Trial& trial) const;

  Outcome for_guarantee(Pod& pod, Trial& trial);
  Outcome for_guarantee_on(Node& node, Pod& pod, Trial& trial);
  Outcome for_required_node(Node& node, Pod& pod);

 private:
  bool is_open_to(const Pod& pod, const Node& node) const;
  Node* cheapest_node(Pod& pod, Trial& trial, const PreemptionScope& scope, bool with_victims);
  Outcome plan_on(Node& node, Pod& pod, Trial& trial, const PreemptionScope& scope);

  const std::vector<Pod*>& allocations_in_victim_order();

  State& state_;
  NodeIndex& index_;
  std::vector<Pod*> sorted_allocations_;
  std::pair<Instant, std::uint64_t> sorted_as_of_;  // The time, and the count of allocations that had come and gone.
  std::size_t& visits_;                             // To nodes and pods.
};

}  // namespace alicorn::engine
