#pragma once

#include <expected>
#include <optional>

#include "engine/planning/preemption/preemptor.h"
#include "engine/planning/search_pacer.h"
#include "engine/queueing/backlog.h"
#include "engine/queueing/decision.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"
#include "model/probe.h"

namespace alicorn::engine {

// Says what to do for a pod set's class, or why it waits. It changes nothing but memories of failed searches.
class Planner {
 public:
  static constexpr Duration kReservationAge = std::chrono::seconds(2);
  // A reservation whose pod is out of quota idles its node for this long at most.
  static constexpr Duration kLongestIdleReservation = std::chrono::minutes(120);

  Planner(State& state, Backlog& backlog, NodeIndex& index, Probe* probe)
      : state_(state),
        backlog_(backlog),
        index_(index),
        probe_(probe),
        pacer_(state),
        preemptor_(state, index, pacer_.visits()) {}

  Decision decide_for(const PodSet& pod_set);
  // The class's wait, brought up to date: placements since it was refused may have added an earlier cause. Unset if
  // nothing refuses it. It starts no costly search, so reading it never changes a decision.
  std::optional<Wait> current_wait(const PodSet& pod_set);
  // Grows with the work of searching.
  std::size_t visits() { return pacer_.visits(); }
  static Instant preempts_from(const Pod& pod);

 private:
  // The node for the pod set's first pod as an ordinary one, or why there is none.
  std::expected<Node*, Refusal> fit(const PodSet& pod_set, Probe* probe);
  std::optional<Decision> decide_for_gang(const PodSet& pod_set);
  Decision decide_for_whole_gang(const PodSet& pod_set, const Application& rival);
  Decision decide_for_reserver(const PodSet& pod_set);
  Decision make_room(const PodSet& pod_set, Wait wait);
  Node* usable_required_node(const Shape& shape);
  Decision make_room_for_trusted_daemon(const PodSet& pod_set, Wait wait);
  std::optional<Nominate> preempt(const PodSet& pod_set, Wait& wait);
  std::optional<Nominate> reserve(const PodSet& pod_set, Wait& wait);
  Pod* first_of_age(const PodSet& pod_set, std::optional<Duration> age, Wait& wait) const;

  State& state_;
  Backlog& backlog_;
  NodeIndex& index_;
  Probe* probe_;
  SearchPacer pacer_;
  Preemptor preemptor_;
};

}  // namespace alicorn::engine
