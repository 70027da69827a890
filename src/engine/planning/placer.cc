#include "engine/planning/placer.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <span>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/holds/stalled.h"
#include "engine/planning/precedence.h"
#include "engine/queueing/unit_needs.h"
#include "engine/search/best_node.h"
#include "engine/search/free_room.h"

namespace alicorn::engine {
namespace {

Trial::HoldTest binding_start(const Unit& unit) { return std::bind_front(&HoldRights::binds_start, HoldRights(unit)); }

Node* first_free_node(NodeSearch& search) {
  if (search.index().peers_close_all_nodes(search.shape())) return nullptr;
  return search.first_free();
}

Plan plan_of(std::span<const Placement> placements) { return {placements.begin(), placements.end()}; }

Plan plan_through_holds(const Unit& unit, std::span<const Placement> placements) {
  Plan plan;
  let_go_of_stalled_nodes(unit, placements, plan);
  plan.insert(plan.end(), placements.begin(), placements.end());
  return plan;
}

}  // namespace

std::expected<Node*, Refusal> find_free_node(NodeIndex& index, const Shape& shape) {
  Trial trial;
  NodeSearch search(index, shape, trial, Room::Free);
  if (!search.checks()) return std::unexpected(UnusableClaim{.fault = search.checks().error()});
  if (Node* node = first_free_node(search)) return &best_node(search, *node);
  if (shape->constraints.devices && index.failing_selector_of(shape))
    return std::unexpected(UnusableClaim{.fault = *index.failing_selector_of(shape)});
  return std::unexpected(NoNode{});
}

bool has_free_node(NodeIndex& index, const Shape& shape) {
  Trial trial;
  NodeSearch search(index, shape, trial, Room::Free);
  return search.checks() && first_free_node(search) != nullptr;
}

std::optional<Plan> Placer::place(const Unit& unit, Wait& wait) {
  const RetryList& others = unit.pod().pod_set->state().retry_list;
  if (others && others.attached().no_room_as_of == state_.changes() && !unit.loan().is_taken()) {
    wait.refusal = unit.is_gang() ? Refusal(NoRoomForGang{}) : Refusal(NoNode{});
    if (others->awaits_order) wait.retry_on(Requeue::OrderChanged);
    return std::nullopt;
  }
  std::optional<Plan> plan = place_where_held(unit);
  if (!plan) plan = unit.is_gang() ? place_gang(unit, wait) : place_pod(unit, wait);
  if (plan && state_.nominations().has(NominationKind::Hold)) let_go_of_stalled_quota(unit, *plan);
  return plan;
}

bool Placer::may_have_room(const Unit& unit, const RoomNeeded& need, const WorkBudget& budget) {
  if (!may_fit_free_room(need, index_, budget)) return false;
  return !any_holds() || may_fit_free_room(need, Trial(binding_start(unit)), index_, budget);
}

bool Placer::any_holds() const {
  return state_.nominations().has(NominationKind::Hold) || state_.nominations().has(NominationKind::Foreign);
}

std::optional<Plan> Placer::place_where_held(const Unit& unit) {
  if (unit.hold() == nullptr || unit.hold()->pods.size() != unit.pod_count()) return std::nullopt;
  if (unit.others_of_slice() != 0) return std::nullopt;  // Its hold is for itself, and its slice needs more.
  if (unit.is_gang() &&
      (!has_room_in_all(unit.size(), state_, index_) || !still_meets_topology(unit, *unit.hold(), index_)))
    return std::nullopt;
  Trial trial(std::bind_front(&HoldRights::binds_holder, HoldRights(unit)));
  std::vector<Placement> placements;
  for (Pod* pod : unit.hold()->pods) {
    const Shape& shape = pod->pod_set->shape();
    Node* node = pod->nominated_node;
    if (node == nullptr || !NodeSearch(index_, shape, trial, Room::Free).accepts(*node)) return std::nullopt;
    if (!shape->unsupported.empty()) return std::nullopt;
    trial.add(placements.emplace_back(pod, node));
  }
  return plan_of(placements);
}

std::optional<Plan> Placer::place_pod(const Unit& unit, Wait& wait) {
  const Shape& shape = unit.pod().pod_set->shape();
  std::expected<Node*, Refusal> node = find_free_node(index_, shape);
  if (node) return Plan{Place{.pod = &unit.pod(), .node = *node}};
  wait.refusal = std::move(node.error());
  wait.peers_close_all_nodes = lack_of(wait.refusal) == Lack::Nodes && index_.peers_close_all_nodes(shape);
  if (wait.peers_close_all_nodes) return std::nullopt;

  const bool met_holds = lack_of(wait.refusal) == Lack::Nodes && shape.attached().no_room->met_holds;
  return met_holds ? place_past_holds(unit, wait) : std::nullopt;
}

std::optional<Plan> Placer::place_past_holds(const Unit& unit, Wait& wait) {
  const Shape& shape = unit.pod().pod_set->shape();
  Trial trial(binding_start(unit));
  NodeSearch search(index_, shape, trial, Room::Free);
  const MissPastHolds own{
      .state_changes = state_.changes(),
      .queue = &unit.queue(),
      .priority = unit.priority(),
      .hold_serial = unit.hold() != nullptr ? unit.hold()->serial : std::numeric_limits<std::uint64_t>::max(),
      .has_limit = unit.run_limit() != kNoLimit};
  const bool has_own_rights =
      unit.is_trusted_daemon() || unit.loan().is_taken() || unit.queue().properties.smallest_first;
  MissPastHolds& known = shape.attached().no_room_past_holds;
  const auto place_on = [&](Node* node) { return plan_through_holds(unit, std::array{Placement{&unit.pod(), node}}); };

  // Without this, each holder would look at every other holder's node after each event.
  if (!has_own_rights && known.covers(own)) {
    Node* held = unit.pod().nominated_node;
    if (held != nullptr && search.accepts(*held)) return place_on(held);
    wait.retry_on(Requeue::OrderChanged);
    return std::nullopt;
  }

  if (Node* node = search.first_held()) return place_on(&best_node(search, *node));
  search.revise(shape.attached().no_room);
  if (!has_own_rights) known = own;
  if (search.met_holds()) wait.retry_on(Requeue::OrderChanged);
  return std::nullopt;
}

std::optional<Plan> Placer::place_gang(const Unit& gang, Wait& wait) {
  wait.refusal = NoRoomForGang{};
  if (!has_room_in_all(gang.size(), state_, index_)) return std::nullopt;
  if (any_holds()) wait.retry_on(Requeue::OrderChanged);
  std::optional<Plan> plan;
  PacedSearch& last = gang.loan().is_taken() ? gang.memory().for_lent_room : gang.memory().for_free_room;
  pacer_.run(gang.queue(), last, state_.changes(), wait, [&] { return (plan = search_for(gang)).has_value(); });
  return plan;
}

std::optional<Plan> Placer::search_for(const Unit& gang) {
  const WorkBudget unlimited(index_.work(), WorkBudget::kUnlimited);
  if (!may_have_room(gang, room_needed_by(gang, index_), unlimited)) return std::nullopt;
  const auto is_anothers = [&](const Nomination& hold) { return !is_held_for(hold, gang); };
  if (std::optional<Plan> plan = place_in_kept_room(gang, is_anothers)) return plan;
  Trial beside_holds(is_anothers);
  if (GangSearch search(gang, index_, beside_holds); search.run()) return plan_of(search.placements());
  if (!any_holds()) return std::nullopt;
  Trial through_holds(binding_start(gang));
  GangSearch search(gang, index_, through_holds);
  return search.run() ? std::optional(plan_through_holds(gang, search.placements())) : std::nullopt;
}

std::optional<Plan> Placer::place_in_kept_room(const Unit& gang, const Trial::HoldTest& binds) {
  const PodGroup* group = gang.application().pod_group.get();
  if (group == nullptr || group->kept == nullptr || group->kept->hold.kept.empty()) return std::nullopt;
  constraints::NodeSet nodes;
  for (const KeptRoom& room : group->kept->hold.kept) nodes.add(room.node->id);
  Trial trial(binds);
  GangSearch search(gang, index_, trial, {.mask = &nodes});
  return search.run() ? std::optional(plan_of(search.placements())) : std::nullopt;
}

// What one node is over its capacity takes no room from the others.
bool has_room_in_all(const Resources& size, const State& state, NodeIndex& index) {
  const Queue& root = state.queues().root();
  return std::ranges::all_of(size, [&](const auto& e) {
    const Total lacking = root.taken(e.name) + e.amount - root.max[e.name];
    return lacking <= 0 || lacking <= index.overcommitment()[e.name] + state.nodes().extra_shares()[e.name];
  });
}

}  // namespace alicorn::engine
