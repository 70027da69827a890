#include "engine/planning/holds/line.h"

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "engine/planning/backfill/loan_terms.h"
#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/holds/drained.h"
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

// Such a gang's own pods never leave room for it.
bool has_begun(const PodSet& pod_set) { return pod_set.owner->application().is_gang_with_placed_pods(); }

// Whether the other class could use every drained node that the unit could.
bool wants_the_same_nodes(const PodSet& other, const Unit& unit, NodeIndex& index) {
  if (has_begun(other)) return false;
  const Shape& theirs = other.shape();
  return std::ranges::all_of(unit.pod_sets(), [&](const PodSet* own) {
    const Shape& ours = own->shape();
    return ours == theirs ||
           (ours->filter == theirs->filter && theirs->size->fits_in(*ours->size) && index.rules_close_no_node(theirs));
  });
}

// Offers `stops` the classes in line that are ahead of the pod, those of its own queue first, and returns whether it
// stopped. A queue that holds nodes already does not keep other queues from holding some.
bool any_ahead_of(const Unit& unit, const Pod& pod, const Backlog& backlog, WorkMeter& work,
                  absl::FunctionRef<bool(const PodSet&)> stops) {
  if (pod.finishes_group) return false;  // It passes the order.
  const auto stops_at = [&](const PodSet& other) {
    ++work.visits;
    return !Rank::of(unit).outranks(Rank::of(Unit(other.first_pod()))) && stops(other);
  };
  const Line* own = backlog.refused().line_of(unit.queue());
  if (own != nullptr) {
    bool has_stopped = false;
    own->classes.find([&](const PodSet& other) {
      has_stopped = is_ahead_in_queue(other, pod) && stops_at(other);
      return has_stopped || ByApplicationKey()(pod.pod_set->owner, other.owner);
    });
    if (has_stopped) return true;
  }
  return std::ranges::any_of(backlog.refused().lines(), [&](const Line* line) {
    ++work.visits;
    const Pod& first = line->classes.front().first_pod();
    return line != own && first.application->queue->held_nodes == 0 && goes_before(&first, &pod) &&
           line->classes.find(stops_at) != nullptr;
  });
}

}  // namespace

bool is_near_front_of_queue(const Pod& pod, const Backlog& backlog) {
  const Line* line = backlog.refused().line_of(*pod.application->queue);
  const PodSet* last_of_front = line != nullptr ? line->classes.at(kMostClassesAhead - 1) : nullptr;
  return last_of_front == nullptr || !is_ahead_in_queue(*last_of_front, pod);
}

bool keeps_equals_from_holding(const PodSet& pod_set, NodeIndex& index) {
  const ClassState& pod_class = pod_set.state();
  const RoomNeeded& room = pod_class.retry_list->need->room;
  return pod_class.wait->in_line && room && room->is_of_one_size() && !has_begun(pod_set) &&
         index.rules_close_no_node(pod_set.shape());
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
  const auto leaves_no_node = [&](const PodSet& other) { return wants_the_same_nodes(other, unit, index); };
  if (any_ahead_of(unit, pod, backlog, index.work(), leaves_no_node)) return {};
  constraints::NodeSet open;
  for (const PodSet* pod_set : unit.pod_sets()) open |= index.admitted(pod_set->shape());
  bool has_room_on_all = false;
  const auto takes_last_node = [&](const PodSet& other) {
    remove_nodes_usable_by(other, open, index);
    // Only now, since mostly the first leaves none.
    if (!std::exchange(has_room_on_all, true) && open.size() != 0)
      open = nodes_with_room_for(unit, index, [&](const Node& node) { return open.contains(node.id); });
    return open.size() == 0;
  };
  any_ahead_of(unit, pod, backlog, index.work(), takes_last_node);
  return open;
}

}  // namespace alicorn::engine
