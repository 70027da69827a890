#pragma once

#include <expected>
#include <optional>

#include "engine/fit/node_finder.h"
#include "engine/fit/search_pacer.h"
#include "engine/fit/verdict.h"
#include "engine/ordering/backlog.h"
#include "engine/preemption/preemptor.h"
#include "engine/state/state.h"
#include "model/probe.h"

namespace alicorn::engine {

// Says what to do for a lane's class, or why it waits. It changes nothing but memories of failed searches.
class Judge {
 public:
  static constexpr Duration kReservationAge = std::chrono::seconds(2);
  // A reservation whose pod is out of quota idles its node for this long at most.
  static constexpr Duration kLongestIdleReservation = std::chrono::minutes(120);

  Judge(State& state, Backlog& backlog, NodeFinder& finder, Probe* probe)
      : state_(state),
        backlog_(backlog),
        finder_(finder),
        probe_(probe),
        pacer_(state),
        preemptor_(state, finder, pacer_.visits()) {}

  Verdict verdict_on(const Lane& lane);
  // The class's wait, brought up to date: placements since it was refused may have added an earlier cause. Unset if
  // nothing refuses it. It starts no costly search, so reading it never changes a decision.
  std::optional<Wait> present_wait(const Lane& lane);
  // Grows with the work of searching.
  std::size_t visits() { return pacer_.visits(); }
  static Instant preempts_from(const Pod& pod);

 private:
  // The node for the lane's first pod as an ordinary one, or why there is none.
  std::expected<Node*, Refusal> fit(const Lane& lane, Probe* probe);
  std::optional<Verdict> gang_verdict(const Lane& lane);
  Verdict whole_gang_verdict(const Lane& lane, const Application& rival);
  Verdict reserver_verdict(const Lane& lane);
  Verdict make_room(const Lane& lane, Wait wait);
  Node* usable_required_node(const Shape& shape);
  Verdict make_room_for_trusted_daemon(const Lane& lane, Wait wait);
  std::optional<MakeClaim> preempt(const Lane& lane, Wait& wait);
  std::optional<MakeClaim> reserve(const Lane& lane, Wait& wait);
  Pod* first_of_age(const Lane& lane, std::optional<Duration> age, Wait& wait) const;

  State& state_;
  Backlog& backlog_;
  NodeFinder& finder_;
  Probe* probe_;
  SearchPacer pacer_;
  Preemptor preemptor_;
};

}  // namespace alicorn::engine
