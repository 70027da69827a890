#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/queueing/backlog.h"
#include "engine/queueing/unit.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Who is offered the room that holds with a planned start leave: queues in their order, and within a queue and priority
// the shortest job first. That gap would otherwise go to whichever long job is oldest, and serve nobody else.
//
// Each unit is offered once, until room is freed or a hold changes. It is valid for one pass.
class BackfillOrder {
 public:
  BackfillOrder(const State& state, const Backlog& backlog, NodeIndex& index)
      : state_(state), backlog_(backlog), index_(index) {}

  void reset() { listed_at_.reset(); }

  // Each returns a pod of the next unit, or null.
  Pod* take_next();
  // For a unit that is about to start from behind a hold of its own queue.
  Pod* take_shorter_than(const Unit& unit);
  // Before that pod starts: the next of its class takes its place.
  void list_successor_of(const Pod& pod);

 private:
  using RunTime = std::pair<Duration, Duration>;  // What is expected, and then the limit.
  struct Candidate {
    Pod* pod;
    RunTime run;
  };
  using Line = std::vector<Candidate>;  // Of one queue, the first last.

  void refresh();
  void list(Pod& pod);
  static bool is_ahead(const Candidate& a, const Candidate& b);
  RunTime run_of(const Unit& unit) const;
  bool is_behind_planned_hold(const Unit& unit) const;

  const State& state_;
  const Backlog& backlog_;
  NodeIndex& index_;

  std::optional<std::uint64_t> listed_at_;  // A count of the events that reach every class, and of new planned starts.
  std::uint64_t changes_when_listed_ = 0;
  Instant latest_start_;
  bool lends_on_guesses_ = false;
  absl::flat_hash_map<const Queue*, Line> lines_;
  const Queue* first_queue_ = nullptr;  // Of those with a line, at a count of the state's changes.
  std::optional<std::uint64_t> first_queue_as_of_;
};

}  // namespace alicorn::engine
