#pragma once

#include <cstddef>
#include <expected>
#include <optional>
#include <utility>
#include <vector>

#include "engine/fit/node_finder.h"
#include "engine/fit/trial.h"
#include "engine/fit/verdict.h"
#include "engine/preemption/reach.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Plans the preemption that lets a waiting pod run. It changes nothing but the trial, from which a plan's victims are
// removed. A plan has no victims if enough pods are leaving already: its claim then keeps their room for the pod.
class Preemptor {
 public:
  using Outcome = std::expected<MakeClaim, Outlook>;

  Preemptor(State& state, NodeFinder& finder, std::size_t& visits) : state_(state), finder_(finder), visits_(visits) {}

  // What keeps the pod from preempting for its guarantee, however long it waits.
  std::optional<Outlook> obstacle(const Pod& pod, const Trial& trial) const;

  Outcome for_guarantee(Pod& pod, Trial& trial);
  Outcome for_guarantee_on(Node& node, Pod& pod, Trial& trial);
  Outcome for_required_node(Node& node, Pod& pod);

 private:
  bool is_open_to(const Pod& pod, const Node& node) const;
  Node* least_harmful_node(Pod& pod, Trial& trial, const Reach& reach, bool with_victims);
  Outcome plan_on(Node& node, Pod& pod, Trial& trial, const Reach& reach);

  const std::vector<Pod*>& allocations_in_victim_order();

  State& state_;
  NodeFinder& finder_;
  std::vector<Pod*> sorted_allocations_;
  std::pair<Instant, std::uint64_t> sorted_as_of_;  // The time, and the count of allocations that had come and gone.
  std::size_t& visits_;                             // To nodes and pods.
};

}  // namespace alicorn::engine
