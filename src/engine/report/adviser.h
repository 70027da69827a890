#pragma once

#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <optional>

#include "engine/report/job_need.h"
#include "engine/report/waits.h"
#include "engine/state/state.h"
#include "model/explanation.h"

namespace alicorn::engine {

// Fills in what stands in a refused pod's way, who has what it needs, and what would help. Valid while the state stands
// still.
class Adviser {
 public:
  Adviser(State& state, const Backlog& backlog, NodeIndex& index, WaitDescriber& waits)
      : state_(state), backlog_(backlog), index_(index), waits_(waits) {}

  void advise(Pod& pod, const Wait& wait, PodExplanation& answer);

 private:
  static constexpr std::uint64_t kMostVisits = 500'000;

  const JobNeed& limits_need_of(Pod& pod);
  void advise_on_nodes(Pod& pod, const NodeCounts& counts, const AddedLoad& with_room, PodExplanation& answer);
  void advise_on_gang(Pod& pod, const NoRoomForGang& refusal, PodExplanation& answer);
  void advise_behind_hold(Pod& pod, const BehindHold& refusal, PodExplanation& answer);

  State& state_;
  const Backlog& backlog_;
  NodeIndex& index_;
  WaitDescriber& waits_;
  std::optional<WorkBudget> budget_;
  absl::node_hash_map<const void*, JobNeed> limits_needs_;  // By the application, or the pod that is a job by itself.
};

}  // namespace alicorn::engine
