#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <utility>

#include "constraints/trial.h"
#include "engine/state/node.h"
#include "engine/state/queue.h"

namespace alicorn::engine {

// Which of a node's room a search counts on.
enum class Room : std::uint8_t {
  Free,     // What is free now.
  Soon,     // That, and the room of the pods that are leaving.
  Drained,  // All but the room of the pods that never end.
  Any,      // Its whole capacity, which victims might free.
};

// The state as one unit sees it, with some pods added and removed. It changes nothing.
class Trial {
 public:
  using HoldTest = std::function<bool(const Nomination&)>;

  // `binds` says which holds the unit must leave alone. Without it, all do. The pods of `own_gang` never end.
  explicit Trial(HoldTest binds = {}, const Application* own_gang = nullptr)
      : binds_(std::move(binds)), own_gang_(own_gang) {}

  // From now on a hold of ours keeps only the room that is free or coming free, so the room of victims is the unit's.
  // Another scheduler's nominee still keeps its whole size, as it would against kube-scheduler's preemption.
  void hold_only_gathered_room() { holds_only_gathered_room_ = true; }

  // From now on a hold keeps its whole size of the free room, even if limits will free some by its planned start.
  void ignore_planned_starts() { ignores_planned_starts_ = true; }
  // From now on the rules see none of the node's pods that will end. Room::Drained alone hides only those on the node
  // that is asked about.
  void drain(const Node& node);

  // A unit's quota is checked as a whole, so these two touch only the node.
  void add(const Placement& placement);
  void take_back(const Placement& placement);
  // These two also touch the victim's queues.
  void remove(const Pod& victim);
  void restore(const Pod& victim);

  // For victims that need not be removed one by one. A sign of -1 puts them back.
  void remove_load(const Queue& leaf, const Resources& size, int sign = 1);

  const constraints::Trial& moves() const { return moves_; }
  // Whether the pod is removed, or will soon have gone anyway.
  bool lacks(const Pod& pod) const { return pod.frees_room() || removed_.contains(&pod); }
  // The members of a pod group that have been removed.
  struct Removed {
    std::int64_t members = 0;
    Resources size;
    SortedMap<std::int64_t> by_role;

    void add(const Pod& member, int sign);
  };
  const Removed& removed_from(const Application& group) const;
  bool has_victims() const { return !removed_.empty(); }
  bool will_end(const Pod& pod) const;

  // These two leave out the room of the holds that bind, except from Room::Any.
  Total room(const Node& node, const ResourceName& resource, Room room) const;
  bool fits(const Resources& size, const Node& node, Room room) const;
  bool fits_but_for_holds(const Resources& size, const Node& node, Room room) const;
  // How many pods of the size the room would take, up to `most`.
  std::int64_t slots(const Resources& size, std::int64_t most, const Node& node, Room room) const;
  Resources free_on(const Node& node) const;  // With no regard for holds.
  Total held(const Node& node, const ResourceName& resource) const;
  bool is_held(const Node& node) const;

  // Once the pods that are leaving have gone, and those that wait for victims have come.
  Total load_soon(const QuotaUsage& quota, const ResourceName& resource) const;

  // Runs the test with moves() lacking the pods of this node that will have gone when it has that room.
  bool once_gone(const Node& node, Room room, absl::FunctionRef<bool()> test);

 private:
  // What the holds that bind keep on one node.
  struct Held {
    const Node* node = nullptr;
    Resources foreign;
    Resources ours;
  };

  bool binds(const HoldOnNode& hold) const;
  const Held& held_on(const Node& node) const;
  Total held_of_free_room(const Node& node, const ResourceName& resource) const;
  void move_those_that_go(const Node& node, Room room, constraints::Move (*move_of)(const Pod&, const Node&));
  Total unheld_room(const Node& node, const ResourceName& resource, Room room) const;
  Total change_in(const void* node_or_quota, const ResourceName& resource) const;

  HoldTest binds_;
  mutable std::pair<const Nomination*, bool> last_binds_;  // Each resource of a node asks about the same hold.
  mutable Held last_held_;  // A search for victims asks about the same node after each one.
  const Application* own_gang_;
  bool holds_only_gathered_room_ = false;
  bool ignores_planned_starts_ = false;
  constraints::NodeSet drained_;
  absl::flat_hash_map<const void*, Resources> changes_;  // By node or quota.
  absl::flat_hash_set<const Pod*> removed_;
  absl::flat_hash_map<const Application*, Removed> removed_by_group_;
  constraints::Trial moves_;
};

inline constraints::Move arrival_of(const Pod& pod, const Node& node) {
  return {.constraints = &pod.constraints, .node = node.id, .pods = 1, .is_placed = pod.node == &node};
}

inline constraints::Move departure_of(const Pod& pod, const Node& node) { return arrival_of(pod, node).reversed(); }

}  // namespace alicorn::engine
