#pragma once

#include <expected>
#include <optional>

#include "engine/planning/plan.h"
#include "engine/planning/search_pacer.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/search/trial.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// The first node, by the node sort policy, that has room for the shape beside every hold.
std::expected<Node*, Refusal> find_free_node(NodeIndex& index, const Shape& shape);

// Whether there is one. It spares the comparison of nodes.
bool has_free_node(NodeIndex& index, const Shape& shape);

// Sums alone spare most waiting gangs a search.
bool has_room_in_all(const Resources& size, const State& state, NodeIndex& index);

// Starts a unit that its limits let in, if the nodes have room for all of it now. It takes room that is held for others
// only if those holds do not bind it and no other room would do.
class Placer {
 public:
  Placer(const State& state, NodeIndex& index, SearchPacer& pacer) : state_(state), index_(index), pacer_(pacer) {}

  // Without a plan, it completes the wait. For a single pod it starts no costly search.
  std::optional<Plan> place(const Unit& unit, Wait& wait);
  // False if no unit with the same NeedKey could be placed.
  bool may_have_room(const Unit& unit, const RoomNeeded& need, const WorkBudget& budget);
  bool any_holds() const;

 private:
  std::optional<Plan> place_where_held(const Unit& unit);
  std::optional<Plan> place_pod(const Unit& unit, Wait& wait);
  std::optional<Plan> place_past_holds(const Unit& unit, Wait& wait);
  std::optional<Plan> place_gang(const Unit& gang, Wait& wait);
  std::optional<Plan> search_for(const Unit& gang);
  std::optional<Plan> place_in_kept_room(const Unit& gang, const Trial::HoldTest& binds);

  const State& state_;
  NodeIndex& index_;
  SearchPacer& pacer_;
};

}  // namespace alicorn::engine
