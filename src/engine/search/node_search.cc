#include "engine/search/node_search.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

namespace alicorn::engine {
namespace {

bool any_node(const Node& /*node*/) { return true; }
double no_score(const Node& /*node*/) { return 0; }

}  // namespace

bool NodeSearch::has_room(const Node& node) {
  ++index_.work().visits;
  if (!may_use(node)) return false;
  if (!trial_.fits_but_for_holds(*shape_->size, node, room_)) return false;
  index_.work().visits += node.holds.size();
  if (node.holds.empty() || trial_.fits(*shape_->size, node, room_)) return true;
  met_holds_ = true;
  return false;
}

bool NodeSearch::rules_allow(const Node& node) {
  const auto allow = [&] { return checks() && !checks()->refusal(node.id); };
  bool allowed = allow();
  // A pod that leaves may be what is in the way, or what the shape's affinity needs. A drained node is far off, so
  // there the rules as they stand are enough.
  const bool may_differ = room_ == Room::Drained ? !allowed : room_ != Room::Free && !node.leaving.empty();
  if (may_differ && checks() && !checks()->is_filter_alone()) {
    index_.work().visits += node.pods.size() + kVisitsToPrepareRules;
    allowed = trial_.once_gone(node, room_, allow);
  }
  if (shape_->constraints.devices) index_.work().visits += kVisitsToPrepareRules + index_.device_rule().take_work();
  met_rules_ |= !allowed;
  return allowed;
}

const NodeIndex::Checks& NodeSearch::checks() {
  const constraints::Trial& moves = trial_.moves();
  if (checks_ && moves_checked_ == moves.moves().size()) return *checks_;
  moves_checked_ = moves.moves().size();
  checks_ = index_.checks_for(shape_, moves, room_ == Room::Free ? When::Now : When::Soon);
  if (*checks_) (*checks_)->add(index_.affinity_without_preemptors(shape_, moves));
  return *checks_;
}

// Null if the blocks of the order are the quicker way.
const constraints::NodeSet* NodeSearch::few_candidates() const {
  if (filter_.admitted_count <= kFew) return &filter_.admitted;
  return mask_ != nullptr && mask_->size() * kFew <= filter_.admitted_count ? mask_ : nullptr;
}

NodeSearch::FewNodes NodeSearch::in_order(const constraints::NodeSet& candidates, bool with_free_room) const {
  NodeOrder& order = index_.order();
  FewNodes few;
  candidates.for_each([&](NodeId id) {
    if (filter_.admitted.contains(id) && (!with_free_room || shape_->size->fits_in(order.node(id).free)))
      few.push_back(&order.node(id));
  });
  std::ranges::sort(few, [&](const Node* a, const Node* b) { return order.precedes(*a, *b); });
  return few;
}

Node* NodeSearch::scan(Test stop, const Node* from) {
  const auto stops = [&](Node& node) { return has_room(node) && stop(node); };
  NodeOrder& order = index_.order();
  const bool skips_full_nodes = (room_ == Room::Free || room_ == Room::Soon) && !trial_.has_victims();
  const constraints::NodeSet* candidates = few_candidates();
  if (candidates == nullptr) return skips_full_nodes ? order.first(*shape_->size, stops, from) : order.first(stops);

  const FewNodes few = in_order(*candidates, /*with_free_room=*/room_ == Room::Free && skips_full_nodes);
  const auto* found = std::ranges::find_if(few, [&](Node* node) { return stops(*node); });
  return found == few.end() ? nullptr : *found;
}

Node* NodeSearch::first() { return first_of_all(any_node); }

Node* NodeSearch::first_held() {
  Best best;
  for (const NodeId id : index_.held_nodes()) {
    Node& node = index_.order().node(id);
    ++index_.work().visits;
    if (shape_->size->fits_in(node.free)) consider(node, no_score, any_node, best);
  }
  return best.node;
}

Node* NodeSearch::best(Score score, LowestScore lowest, Test also) {
  Best best;
  const auto visit = [&](Node& node) {
    ++index_.work().visits;
    consider(node, score, also, best);
  };
  if (filter_.admitted_count <= kFew) {
    filter_.admitted.for_each([&](NodeId id) { visit(index_.order().node(id)); });
  } else {
    const auto is_promising = [&](const Resources& room) { return best.node == nullptr || lowest(room) < best.score; };
    index_.order().for_each_promising(is_promising, visit);
  }
  return best.node;
}

constraints::NodeSet NodeSearch::several_best(std::size_t count, Score score, LowestScore lowest) {
  std::priority_queue<std::tuple<double, std::size_t, NodeId>> best;  // The worst on top. With its place in the order.
  const auto beats_worst = [&](double value) { return best.size() < count || value < std::get<double>(best.top()); };
  std::size_t place = 0;
  const auto visit = [&](Node& node) {
    ++index_.work().visits;
    if (!may_use(node)) return;
    const double value = score(node);
    if (!beats_worst(value) || !accepts(node)) return;
    best.emplace(value, ++place, node.id);
    if (best.size() > count) best.pop();
  };
  if (const constraints::NodeSet* candidates = few_candidates()) {
    for (Node* node : in_order(*candidates, /*with_free_room=*/false)) visit(*node);
  } else {
    index_.order().for_each_promising([&](const Resources& room) { return beats_worst(lowest(room)); }, visit);
  }
  constraints::NodeSet nodes;
  for (; !best.empty(); best.pop()) nodes.add(std::get<NodeId>(best.top()));
  return nodes;
}

Node* NodeSearch::first(std::optional<Miss>& miss, Test also) {
  return first_since_miss(miss, also, [&] { return first_of_all(also); });
}

Node* NodeSearch::first_free() {
  ShapeMemory& memory = shape_.attached();
  return first_since_miss(memory.no_room, any_node, [&] { return first_behind(memory.refused_front); });
}

// Unset if more than `most` nodes have had an event.
std::optional<NodeSearch::Changed> NodeSearch::first_changed(const NodeLog& log, std::uint64_t events,
                                                             std::uint64_t most, Test also) {
  Best best;
  std::uint64_t nodes = 0;
  for (Node* node : log.since(events)) {
    if (++nodes > most) return std::nullopt;
    consider(*node, no_score, also, best);
  }
  return Changed{.first = best.node, .nodes = nodes};
}

Node* NodeSearch::first_since_miss(std::optional<Miss>& miss, Test also, absl::FunctionRef<Node*()> search_all) {
  if (is_current(miss)) {
    const std::uint64_t most =
        room_ == Room::Free ? std::max<std::uint64_t>(kFew, miss->visits) : WorkBudget::kUnlimited;
    const std::optional<Changed> changed = first_changed(log(), miss->events, most, also);
    if (changed && changed->first == nullptr) {
      remember(miss, /*builds_on_it=*/true);
      return nullptr;
    }
    // The next pod must ask the same nodes again. Once that has cost as much as a search of all, it makes that search.
    miss->visits -= changed ? std::min(changed->nodes, miss->visits) : miss->visits;
    if (changed) return changed->first;
  }
  const std::uint64_t visits_before = index_.work().visits;
  if (Node* node = search_all()) return node;
  remember(miss, /*builds_on_it=*/false);
  if (miss) miss->visits = index_.work().visits - visits_before;
  return nullptr;
}

bool NodeSearch::still_misses(std::optional<Miss>& miss, Test also) {
  if (!is_current(miss)) return false;
  for (Node* node : log().since(miss->events)) {
    ++index_.work().visits;
    if (also(*node) && accepts(*node)) return false;
  }
  remember(miss, /*builds_on_it=*/true);
  return true;
}

void NodeSearch::find_all(AcceptedNodes& accepted) {
  const auto context = checks() ? std::optional(checks()->context()) : std::nullopt;
  if (std::exchange(accepted.context, context) != context || !context) accepted = {.context = context};
  if (!context) return;
  for (const Node* node : index_.changes().since(std::exchange(accepted.events, index_.changes().count())))
    accepts(*node) ? accepted.nodes.add(node->id) : accepted.nodes.remove(node->id);
}

void NodeSearch::revise(std::optional<Miss>& miss) {
  miss->met_holds = false;
  remember(miss, /*builds_on_it=*/true);
}

bool NodeSearch::is_current(const std::optional<Miss>& miss) {
  return miss && (!miss->context || (checks() && checks()->context() == *miss->context));
}

void NodeSearch::remember(std::optional<Miss>& miss, bool builds_on_it) {
  if (!builds_on_it) miss.emplace();
  miss->events = log().count();
  miss->met_holds |= met_holds_;
  if (met_rules_ && checks()) miss->context = checks()->context();
  if (met_rules_ && !checks()) miss.reset();
}

void NodeSearch::consider(Node& node, Score score, Test also, Best& best) {
  const double value = score(node);
  if (value == kRuledOut) return;
  const bool is_better =
      best.node == nullptr || (value != best.score ? value < best.score : index_.order().precedes(node, *best.node));
  if (is_better && has_room(node) && also(node) && rules_allow(node)) best = {.node = &node, .score = value};
}

Node* NodeSearch::first_of_all(Test also) {
  return scan([&](Node& node) { return also(node) && rules_allow(node); });
}

// Unset if the front no longer holds, or saves nothing.
std::optional<NodeSearch::Changed> NodeSearch::changed_since(const RefusedFront& front) {
  const NodeLog& changes = index_.changes();
  if (!checks() || checks()->context() != front.context || changes.has_event_since(front.events, front.last))
    return std::nullopt;
  return first_changed(changes, front.events, front.nodes, any_node);
}

Node* NodeSearch::first_behind(std::unique_ptr<RefusedFront>& front) {
  const NodeOrder& order = index_.order();
  const std::optional<Changed> changed = front ? changed_since(*front) : std::nullopt;
  if (!changed) front.reset();
  const Node* end = changed ? &order.node(front->last) : nullptr;
  Node* first_of_changed = changed ? changed->first : nullptr;

  std::size_t refused = front ? front->nodes : 0;
  const Node* last = nullptr;
  const auto comes_too_late = [&](const Node& node) {
    return first_of_changed != nullptr && !order.precedes(node, *first_of_changed);
  };
  const auto stops = [&](Node& node) {
    if (end != nullptr && !order.precedes(*end, node)) return false;
    if (comes_too_late(node) || rules_allow(node)) return true;
    ++refused;
    last = &node;
    return false;
  };
  Node* found = scan(stops, end);
  if (found == nullptr || comes_too_late(*found)) found = first_of_changed;

  if (found == nullptr && front) {  // A miss must know what refuses each node.
    front.reset();
    return first();
  }
  if (found != nullptr && last != nullptr && refused > kFew) {
    front = std::make_unique<RefusedFront>(RefusedFront{
        .last = last->id, .events = index_.changes().count(), .context = checks()->context(), .nodes = refused});
  }
  return found;
}

bool all_fit(std::span<const Placement> placements, NodeIndex& index, Trial& trial, Room room,
             absl::FunctionRef<bool(const Placement&)> also) {
  std::size_t placed = 0;
  for (const Placement& placement : placements) {
    const Shape& shape = placement.pod->pod_set->shape();
    if (!shape->unsupported.empty() || !NodeSearch(index, shape, trial, room).accepts(*placement.node) ||
        !also(placement))
      break;
    trial.add(placement);
    ++placed;
  }
  for (std::size_t i = placed; i-- > 0;) trial.take_back(placements[i]);
  return placed == placements.size();
}

}  // namespace alicorn::engine
