#pragma once

#include <optional>
#include <vector>

#include "engine/planning/backfill/ready_times.h"
#include "engine/planning/plan.h"
#include "engine/planning/search_pacer.h"

namespace alicorn::engine {

// Keeps a hold's planned start up to date, and moves the hold where that comes sooner. Each call returns a plan only if
// something has to change, and otherwise completes the wait.
class StartPlanner {
 public:
  StartPlanner(const State& state, NodeIndex& index, SearchPacer& pacer)
      : state_(state), index_(index), pacer_(pacer) {}

  std::optional<Plan> review_on_nodes(const Unit& unit, Wait& wait);
  std::optional<Plan> review_in_quota(const Unit& unit, Wait& wait);

 private:
  using Ask = absl::FunctionRef<std::optional<Ready>(ReadyTimes&)>;

  StartPlan plan_from(const Unit& unit, Ask ask);
  std::optional<Plan> move_sooner(const Unit& unit, const StartPlan& plan, Wait& wait);
  std::optional<std::vector<Placement>> search_sooner(const Unit& unit, const StartPlan& plan);
  std::optional<Plan> unless_same(const Unit& unit, StartPlan plan) const;
  void forget_passed_guesses(const Unit& unit) const;

  const State& state_;
  NodeIndex& index_;
  SearchPacer& pacer_;
};

}  // namespace alicorn::engine
