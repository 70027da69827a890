#pragma once

#include <cstdint>
#include <optional>

#include "engine/commit/binder.h"
#include "engine/commit/committer.h"
#include "engine/planning/planner.h"
#include "engine/queueing/backlog.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Decides for pending pods, one at a time and in order, until every class is refused or the bind window is full. Pods
// with a nomination come first, so that the room that was freed for them reaches nobody else.
class Pass {
 public:
  Pass(State& state, Backlog& backlog, const NodeLog& node_changes, Planner& planner, Committer& committer,
       const Binder& binder, Probe* probe)
      : state_(state),
        backlog_(backlog),
        node_changes_(node_changes),
        planner_(planner),
        committer_(committer),
        binder_(binder),
        probe_(probe) {}

  enum class End : std::uint8_t { AtRest, WindowFull, Yielded };
  End run();

 private:
  static constexpr int kDecisionsPerStep = 4096;
  static constexpr std::size_t kVisitsPerStep = 500'000;

  bool can_put_off(const Pod& pod);
  Decision decide_for(const PodSet& pod_set);
  void decide(const PodSet& pod_set);
  // If not, it is refused.
  bool has_plan(ClassState& pod_class);
  void serve_nominations();
  void serve_reservers();
  void wake_reservers_of_changed_nodes();
  // Null once the first has been sent back to sleep, or all have woken and been refused.
  Pod* first_with_plan(const Sleepers& sleepers);
  void recheck_refused();
  // Whether the pass's own decisions have given a refused class another chance.
  bool reconsider();

  State& state_;
  Backlog& backlog_;
  const NodeLog& node_changes_;
  Planner& planner_;
  Committer& committer_;
  const Binder& binder_;
  Probe* probe_;
  bool neighbour_waits_ = false;  // Once found, it holds for the rest of a run.
  std::uint64_t reliefs_served_ = 0;
  std::uint64_t reliefs_rechecked_ = 0;
  std::uint64_t arrivals_seen_ = 0;
  std::uint64_t node_changes_seen_ = 0;
  std::uint64_t changes_before_reservers_ = 0;  // Of the state, when they were last served.
  // How many refusals had been made at the latest decision. Unset once the hopeful classes among them are asked again.
  std::optional<std::uint64_t> refusals_before_decision_;
};

}  // namespace alicorn::engine
