#include "engine/planning/backfill/soonest_nodes.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <tuple>
#include <utility>

#include "engine/planning/gang_search/gang_search.h"
#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

struct Choice {
  std::vector<Placement> placements;
  Instant ready;
  std::size_t idle = 0;  // The members whose room is free now.
};

Trial beside_others(const Unit& gang) {
  return Trial([&gang](const Nomination& hold) { return !is_held_for(hold, gang); }, own_gang_of(gang));
}

std::uint32_t members_held_on(const Node& node, const Unit& gang) {
  const auto hold = std::ranges::find(node.holds, gang.hold(), &HoldOnNode::nomination);
  return hold != node.holds.end() ? hold->pods : 0;
}

bool is_open_to(const Unit& gang, const Node& node, const Trial& trial) {
  return members_held_on(node, gang) != 0 || !trial.is_held(node);
}

// With no time left a busy node means a late borrower to preempt, so then the free ones are best.
bool is_unwanted(const Ready& ready, Instant start, Instant now) { return (ready.last == nullptr) == (start > now); }

// For any gang. It takes two searches, one for the time and one for the nodes.
class GangTimes {
 public:
  GangTimes(const Unit& gang, Instant now, ReadyTimes& times, NodeIndex& index)
      : gang_(gang), now_(now), times_(times), index_(index) {
    const Trial trial = beside_others(gang);
    mask_ = nodes_with_room_for(gang, index, [&](const Node& node) { return is_open_to(gang, node, trial); });
  }

  std::optional<Choice> better_than(Instant to_beat) {
    std::optional<Choice> best =
        search([&](const Ready& ready, const Node&) { return MemberCost{.ready_in = ready.time.at - now_}; });
    if (!best || best->ready > to_beat) return std::nullopt;
    std::size_t idle_to_beat = gang_.pod_count() + 1;
    if (best->ready == to_beat) {
      const std::optional<Choice> held = to_beat > now_ ? measure(placements_of(*gang_.hold())) : std::nullopt;
      idle_to_beat = held ? held->idle : 0;
    }
    if (idle_to_beat == 0) return std::nullopt;
    if (auto least_idle = least_idle_by(best->ready); least_idle && least_idle->ready <= best->ready)
      best = std::move(least_idle);
    return best->idle < idle_to_beat ? best : std::nullopt;
  }

 private:
  std::optional<Choice> least_idle_by(Instant start) {
    constexpr double kCostOfMoving = 1e-3;
    return search([&](const Ready& ready, const Node& node) {
      return MemberCost{
          .ready_in = std::max(ready.time.at, start) - now_,
          .score = (is_unwanted(ready, start, now_) ? 1 : 0) + (members_held_on(node, gang_) != 0 ? 0 : kCostOfMoving)};
    });
  }

  std::optional<Choice> search(absl::FunctionRef<MemberCost(const Ready&, const Node&)> cost_of) {
    Trial trial = beside_others(gang_);
    const auto cost = [&](const Pod& member, const Node& node) {
      const std::optional<Ready> ready = times_.on(node, member, trial);
      return ready ? std::optional(cost_of(*ready, node)) : std::nullopt;
    };
    GangSearch search(gang_, index_, trial, {.room = Room::Drained, .mask = &mask_, .cost = cost});
    return search.run() ? measure(search.placements()) : std::nullopt;
  }

  std::optional<Choice> measure(std::vector<Placement> placements) {
    Trial trial = beside_others(gang_);
    Choice choice{.ready = now_};
    for (const Placement& placement : placements) {
      const std::optional<Ready> ready = times_.on(*placement.node, *placement.pod, trial);
      if (!ready) return std::nullopt;
      choice.ready = std::max(choice.ready, ready->time.at);
      choice.idle += ready->last == nullptr ? 1 : 0;
      trial.add(placement);
    }
    choice.placements = std::move(placements);
    return choice;
  }

  const Unit& gang_;
  Instant now_;
  ReadyTimes& times_;
  NodeIndex& index_;
  constraints::NodeSet mask_;
};

// Room for one member.
struct Slot {
  Node* node;
  Ready ready;
  bool is_on_own_node;
};

// Drops the slots that come too late. A node's later slots come only with its earlier ones, so a node is as unwanted as
// its first.
void keep_most_wanted_first(std::vector<Slot>& slots, Instant start, Instant now) {
  std::erase_if(slots, [&](const Slot& slot) { return slot.ready.time.at > start; });
  constraints::NodeSet unwanted;
  for (const Slot& slot : slots) {
    if (slot.ready.last == nullptr && start > now) unwanted.add(slot.node->id);
  }
  std::ranges::sort(slots, {}, [&](const Slot& slot) {
    return std::tuple(unwanted.contains(slot.node->id) || is_unwanted(slot.ready, start, now), !slot.is_on_own_node,
                      std::string_view(slot.node->name), slot.ready.last != nullptr);
  });
}

// Most gangs have equal members that mind nobody. Those need no search: the gang is ready when its nth slot is.
std::optional<Choice> better_for_equal_members(const Unit& gang, Instant to_beat, Instant now, ReadyTimes& times,
                                               NodeIndex& index) {
  const std::size_t members = gang.pod_count();
  const Trial trial = beside_others(gang);
  std::vector<Slot> slots;
  std::size_t idle_held = 0;
  index.admitted(gang.pod().pod_set->shape()).for_each([&](NodeId id) {
    Node& node = index.order().node(id);
    ++index.work().visits;
    if (!is_open_to(gang, node, trial)) return;
    const std::uint32_t held = members_held_on(node, gang);
    for (std::size_t i = 0; const Ready& ready : times.slots_on(node, gang.pod(), members, trial)) {
      if (ready.time.at <= to_beat) slots.push_back({&node, ready, held != 0});
      idle_held += i++ < held && ready.last == nullptr ? 1 : 0;
    }
  });
  if (slots.size() < members) return std::nullopt;
  const auto last = slots.begin() + static_cast<std::ptrdiff_t>(members) - 1;
  std::ranges::nth_element(slots, last, {}, [](const Slot& slot) { return slot.ready.time.at; });
  Choice choice{.ready = last->ready.time.at};
  if (choice.ready == to_beat && (idle_held == 0 || to_beat <= now)) return std::nullopt;

  keep_most_wanted_first(slots, choice.ready, now);
  for (std::size_t i = 0; Pod* member : gang.pods()) {
    const Slot& slot = slots[i++];
    choice.placements.push_back({.pod = member, .node = slot.node});
    choice.idle += slot.ready.last == nullptr ? 1 : 0;
  }
  return choice.ready < to_beat || choice.idle < idle_held ? std::optional(std::move(choice)) : std::nullopt;
}

}  // namespace

std::optional<std::vector<Placement>> sooner_nodes(const Unit& gang, Instant to_beat, Instant now, ReadyTimes& times,
                                                   NodeIndex& index) {
  const bool has_equal_members = gang.pod_sets().size() == 1 && !gang.has_topology() && !minds_other_pods(gang, index);
  std::optional<Choice> better = has_equal_members ? better_for_equal_members(gang, to_beat, now, times, index)
                                                   : GangTimes(gang, now, times, index).better_than(to_beat);
  return better ? std::optional(std::move(better->placements)) : std::nullopt;
}

Node* sooner_node(const Unit& single_pod, Instant to_beat, ReadyTimes& times, NodeIndex& index) {
  const Pod& pod = single_pod.pod();
  SearchMemory& memory = single_pod.memory();
  Trial trial = without_holds(single_pod);
  NodeSearch search(index, pod.pod_set->shape(), trial, Room::Drained);
  Node* best = nullptr;
  Instant soonest = to_beat;
  for (Node* node : index.changes().since(to_beat <= memory.no_node_ready_before ? memory.node_changes_seen : 0)) {
    if (!node->holds.empty() || !search.has_room(*node)) continue;
    const std::optional<Ready> ready = times.on(*node, pod, trial);
    if (!ready || ready->time.at > soonest) continue;
    const bool is_better = ready->time.at < soonest || (best != nullptr && index.order().precedes(*node, *best));
    if (!is_better || !could_be_starved_on(*node, *pod.size, trial, index.work()) || !search.rules_allow(*node))
      continue;
    best = node;
    soonest = ready->time.at;
  }
  memory.no_node_ready_before = soonest;
  memory.node_changes_seen = index.changes().count();
  return best;
}

}  // namespace alicorn::engine
