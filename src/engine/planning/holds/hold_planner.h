#pragma once

#include <chrono>
#include <optional>

#include "engine/planning/backfill/start_planner.h"
#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/holds/feasibility.h"
#include "engine/planning/plan.h"
#include "engine/queueing/backlog.h"
#include "engine/queueing/unit.h"

namespace alicorn::engine {

// Makes, moves and ends the holds of units that smaller ones would starve, on nodes and in quotas.
class HoldPlanner {
 public:
  // A single pod holds nothing until it is this old, since most find room by then.
  static constexpr Duration kSinglePodAge = std::chrono::seconds(2);

  HoldPlanner(const State& state, const Backlog& backlog, NodeIndex& index, SearchPacer& pacer)
      : state_(state), backlog_(backlog), index_(index), pacer_(pacer), starts_(state, index, pacer) {}

  // For a unit that cannot start, for the reason in the wait. Without a plan, it completes the wait.
  std::optional<Plan> plan(const Unit& unit, Wait& wait);
  // For a unit that lacks quota. It reads no more of the unit than a NeedKey has.
  bool is_quota_worth_holding(const Unit& unit, const Refusal& refusal) const;

 private:
  std::optional<Plan> plan_for_trusted_daemon(const Unit& unit, Wait& wait);
  std::optional<Plan> hold_nodes(const Unit& unit, Wait& wait);
  std::optional<Plan> search_nodes(const Unit& unit, Pod& pod);
  std::optional<Plan> hold_quota(const Unit& unit, Wait& wait);
  std::optional<Plan> review_held_nodes(const Unit& unit, Wait& wait);
  std::optional<Plan> take_freed_room(const Unit& gang);
  std::optional<Plan> review_held_quota(const Unit& unit, Wait& wait);
  std::optional<HoldChoice> closer_nodes(const Unit& unit, double shortfall, Wait& wait);
  std::optional<Plan> note_progress(Nomination& hold, double shortfall, Wait& wait) const;

  bool is_enabled_for(const Unit& unit) const {
    return unit.is_gang() || state_.configuration()->settings.reservations;
  }
  bool backs_off(const Unit& unit, Wait& wait) const;
  Pod* first_of_age(const Unit& unit, Wait& wait) const;
  Feasible feasibility(const Unit& unit, Wait& wait) { return could_ever_start(unit, state_, index_, pacer_, wait); }

  const State& state_;
  const Backlog& backlog_;
  NodeIndex& index_;
  SearchPacer& pacer_;
  StartPlanner starts_;
};

}  // namespace alicorn::engine
