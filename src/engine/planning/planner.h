#pragma once

#include <cstdint>
#include <optional>

#include "engine/planning/holds/hold_planner.h"
#include "engine/planning/placer.h"
#include "engine/planning/plan.h"
#include "engine/planning/preemption/preemptor.h"
#include "engine/planning/search_pacer.h"
#include "engine/queueing/backlog.h"
#include "engine/state/state.h"
#include "model/probe.h"

namespace alicorn::engine {

// Which classes of a retry list could have a plan now.
enum class Prospect : std::uint8_t {
  None,
  FrontOfLine,  // None can start or preempt, but those may hold nodes.
  AnyWithRoom,  // The nodes may have free room for them.
  Any,
};

// Says what to do for the unit of a pod set's first pod, or why it waits. It changes nothing but memories of searches.
class Planner {
 public:
  Planner(const State& state, const Backlog& backlog, NodeIndex& index, Probe* probe)
      : state_(state),
        index_(index),
        probe_(probe),
        start_pacer_(state, index.work(), SearchPacer::kForStarts),
        hold_pacer_(state, index.work(), SearchPacer::kForHolds),
        spare_quota_pacer_(state, index.work(), SearchPacer::kForHolds),
        placer_(state, index, start_pacer_),
        preemptor_(state, index, start_pacer_, probe),
        holds_(state, backlog, index, hold_pacer_) {}

  Decision decide(const PodSet& pod_set);
  // True only for a single pod that its limits let in, and for which some node has free room. It chooses none.
  bool has_free_room(const PodSet& pod_set);
  // Starts the pod's unit now if it can, in held room too if that would be lent to it. A search that is put off says so
  // in the wait.
  std::optional<Plan> backfill(Pod& pod, Wait& wait);

  // By their common need alone, which costs less than to ask each.
  Prospect screen(RetryListState& list);

  // The class's wait, brought up to date: placements since it was refused may have added an earlier cause. Unset if
  // nothing refuses it. It starts no costly search, so reading it never changes a decision.
  std::optional<Wait> current_wait(const PodSet& pod_set);

 private:
  // A report is not timed, and starts no costly search.
  enum class Asker : std::uint8_t { Pass, Report };

  Decision decide_for(Pod& pod);
  std::optional<Plan> start(const Unit& unit, Wait& wait, Asker asker);

  const State& state_;
  NodeIndex& index_;
  Probe* probe_;
  SearchPacer start_pacer_;
  SearchPacer hold_pacer_;
  SearchPacer spare_quota_pacer_;  // Apart, because the holder sets the cost of the search, and another queue pays.
  Placer placer_;
  Preemptor preemptor_;
  HoldPlanner holds_;
};

}  // namespace alicorn::engine
