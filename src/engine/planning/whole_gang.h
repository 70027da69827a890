#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <optional>
#include <vector>

#include "engine/planning/preemption/preemptor.h"
#include "engine/queueing/backlog.h"
#include "engine/search/node_index.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// A trial that finds room for all the placeholders that a gang has yet to place.
class WholeGang {
 public:
  // Members with rules about other pods are each checked against all before them.
  static constexpr std::int64_t kMostWithPeerRules = 2048;
  // A trial cannot yield. Past this, the gang waits for its turn, and then preempts for one member at a time.
  static constexpr std::size_t kMostVisits = 4'000'000;

  WholeGang(const Application& application, const Backlog& backlog, NodeIndex& index, std::size_t& visits);

  // In room that is free now. Returns whether all found some.
  bool place();
  // For those that did not. Returns why one cannot, if one cannot.
  std::optional<PreemptionStatus> preempt(Preemptor& preemptor);

  Plan take_plan() { return std::move(plan_); }

 private:
  using Unplaced = std::deque<Pod*>;  // Of one shape.

  // In no particular order.
  std::vector<Node*> candidates_for(const Unplaced& pods);
  bool place_some(Unplaced& pods);
  std::optional<Refusal> quota_refusal_of(const Pod& pod) const;

  NodeIndex& index_;
  std::size_t& visits_;
  std::vector<Unplaced> unplaced_;
  bool has_peer_rules_ = false;
  bool all_can_be_tried_ = false;
  Trial trial_;
  absl::flat_hash_set<Node*> used_;
  Plan plan_;
};

}  // namespace alicorn::engine
