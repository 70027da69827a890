#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <utility>
#include <vector>

#include "engine/planning/plan.h"
#include "engine/planning/preemption/least_costs.h"
#include "engine/planning/preemption/scope.h"
#include "engine/planning/search_pacer.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"
#include "model/probe.h"

namespace alicorn::engine {

// When the unit has waited long enough to preempt.
Instant preempts_from(const Unit& unit);
// Whom the unit would preempt for its guarantee, if things were as supposed. It leaves no trace in later searches.
std::vector<Pod*> victims_if(const Unit& unit, Supposing supposing, const State& state, NodeIndex& index);

// Decides whether and when a waiting unit searches for victims.
class Preemptor {
 public:
  Preemptor(const State& state, NodeIndex& index, SearchPacer& pacer, Probe* probe)
      : state_(state), index_(index), pacer_(pacer), probe_(probe) {}

  // For a unit that cannot start, for the reason in the wait. Without a plan, it completes the wait.
  std::optional<Plan> plan(const Unit& unit, Wait& wait);
  // What keeps the unit from preempting, however long it waits.
  std::optional<PreemptionStatus> obstacle(const Unit& unit, const Refusal& refusal) const;

 private:
  std::optional<Plan> search(const Unit& unit);
  std::expected<Nominate, PreemptionStatus> find_victims(const Unit& unit);
  std::expected<Nominate, PreemptionStatus> find_victims(const Unit& unit, Right right, Sparing sparing,
                                                         bool& could_spare_less);
  bool has_lower_priority_to_take(const Unit& unit) const;
  const std::vector<Pod*>& allocations_in_victim_order();

  const State& state_;
  NodeIndex& index_;
  SearchPacer& pacer_;
  Probe* probe_;
  LeastCosts least_costs_;
  std::vector<Pod*> sorted_allocations_;
  std::pair<Instant, std::uint64_t> sorted_as_of_;  // The time, and the count of allocations that had come and gone.
};

}  // namespace alicorn::engine
