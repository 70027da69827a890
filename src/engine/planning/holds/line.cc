#include "engine/planning/holds/line.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "engine/planning/backfill/loan_terms.h"
#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kMostClassesAhead = 32;

bool is_ahead_in_queue(const PodSet& other, const Pod& pod) {
  const PodSet& own = *pod.pod_set;
  if (other.pod_class->queue != own.pod_class->queue || other.pod_class == own.pod_class) return false;
  if (other.owner != own.owner) return other.owner->key < own.owner->key;
  return !(other.pod_class->with_gang && pod.is_placed_with_gang()) && MostUrgentFirst()(&other.first_pod(), &pod);
}

bool wants_the_same_nodes(const PodSet& other, const Unit& unit) {
  const Application& application = other.owner->application();
  return unit.pod_sets().size() == 1 && other.shape() == unit.pod().pod_set->shape() &&
         (!application.has_gang() || application.used.empty());
}

// The classes in line that are ahead of the pod. Unset if one of them wants the very same nodes, which leaves none. A
// queue that holds nodes already does not keep other queues from holding some.
std::optional<std::vector<const PodSet*>> classes_ahead_of(const Unit& unit, const Pod& pod, const Backlog& backlog,
                                                           WorkMeter& work) {
  if (pod.finishes_group) return std::vector<const PodSet*>();  // It passes the order.
  absl::flat_hash_map<const Queue*, bool> queues_ahead;
  const auto is_ahead = [&](const PodSet& other) {
    const Queue* queue = other.pod_class->queue;
    if (queue == &unit.queue()) return is_ahead_in_queue(other, pod);
    const auto [known, is_new] = queues_ahead.try_emplace(queue);
    if (is_new) known->second = queue->held_nodes == 0 && goes_before(&other.first_pod(), &pod);
    return known->second;
  };
  std::vector<const PodSet*> ahead;
  for (const ClassState* pod_class : backlog.refused().in_line()) {
    ++work.visits;
    const PodSet& other = pod_class->first_pod_set();
    if (!is_ahead(other) || Rank::of(unit).outranks(Rank::of(Unit(other.first_pod())))) continue;
    if (wants_the_same_nodes(other, unit)) return std::nullopt;
    ahead.push_back(&other);
  }
  return ahead;
}

}  // namespace

bool is_near_front_of_queue(const Pod& pod, const Backlog& backlog) {
  const auto& in_line = backlog.refused().in_line();
  std::size_t ahead = 0;
  return in_line.size() < kMostClassesAhead ||
         std::ranges::none_of(
             in_line,
             [&](const ClassState* pod_class) {
               return is_ahead_in_queue(pod_class->first_pod_set(), pod) && ++ahead == kMostClassesAhead;
             });
}

std::vector<Nomination*> planned_rivals_of(const Unit& unit, const State& state, NodeIndex& index) {
  std::vector<Nomination*> rivals;
  if (!unit.is_gang() || unit.has_topology() || unit.finishes_gang()) return rivals;
  std::ranges::copy_if(state.nominations().planned(), std::back_inserter(rivals), [&](const Nomination* hold) {
    const bool is_plain_gang = hold->pods.front()->is_placed_with_gang() && !hold->hold.has_topology;
    return hold->hold.queue == &unit.queue() && hold->hold.nodes != 0 && hold->hold.plan.is_trusted() &&
           is_plain_gang && fits_nodes_of(*hold, unit, index);
  });
  return rivals;
}

constraints::NodeSet nodes_open_to_hold(const Unit& unit, const Pod& pod, const Backlog& backlog, NodeIndex& index) {
  const auto ahead = classes_ahead_of(unit, pod, backlog, index.work());
  if (!ahead) return {};
  if (ahead->empty() && !unit.is_gang()) return index.admitted(pod.pod_set->shape());
  constraints::NodeSet open = nodes_with_room_for(unit, index, [](const Node&) { return true; });
  for (const PodSet* other : *ahead) {
    if (open.size() == 0) break;
    Trial trial = without_holds(Unit(other->first_pod()));
    NodeSearch search(index, other->shape(), trial, Room::Drained);
    constraints::NodeSet wanted;
    open.for_each([&](NodeId id) {
      if (search.accepts(index.order().node(id))) wanted.add(id);
    });
    open -= wanted;
  }
  return open;
}

}  // namespace alicorn::engine
