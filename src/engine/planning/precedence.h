#pragma once

#include <cstdint>

#include "engine/queueing/unit.h"

// Who may use the room that is held for whom.
namespace alicorn::engine {

// Whether a unit of this size would leave the queue within its guarantee, or within those of its ancestors if it has
// none. Pods that are leaving count as gone, and those that wait for victims as placed.
bool fits_guarantee(const Queue& leaf, const Resources& size);

// Whether the hold is the unit's own, or keeps room for its pod group.
inline bool is_held_for(const Nomination& hold, const Unit& unit) {
  return &hold == unit.hold() || (hold.is_kept_room() && hold.application == &unit.application());
}

// What decides between two units, whether they hold room or not. The queues' shares play no part, since they shift.
struct Rank {
  const Queue& queue;
  const Resources& size;
  std::int32_t priority;
  const Application& application;

  static Rank of(const Unit& unit) { return {unit.queue(), unit.quota_size(), unit.priority(), unit.application()}; }
  static Rank of(const Nomination& hold) {
    return {*hold.hold.queue, hold.hold.size, hold.hold.priority, *hold.application};
  }

  // Only a queue's most urgent units are owed its guarantee. Otherwise ranks could form a cycle.
  bool is_owed() const { return queue.priorities.highest() <= priority && fits_guarantee(queue, size); }
  // In one queue, by priority, and then by the order if that is by size. Across queues, a unit that is owed its
  // guarantee comes first, and then the priority counts as the queues' offsets and fences leave it, if their common
  // ancestor sorts by priority.
  bool outranks(const Rank& other) const;
};

// Which holds bind one unit, so that it must leave their room and quota alone.
class HoldRights {
 public:
  explicit HoldRights(const Unit& unit) : unit_(unit) {}

  // For a unit that starts. A gang that is partly bound passes all of ours but kept room, or it and a hold could wait
  // for each other.
  bool binds_start(const Nomination& hold) const;
  // For a unit that keeps a hold of its own. Of two holds of which neither outranks the other, the older goes first.
  bool binds_holder(const Nomination& hold) const;
  // For a unit that makes a hold. A stalled hold gives way, but not to an equal unit of its queue, which would fare no
  // better.
  bool binds_new_hold(const Nomination& hold) const;
  // For a unit that preempts. Another queue's hold binds only if it is owed its room, or a queue that is far over its
  // guarantee could keep others from theirs.
  bool binds_preemptor(const Nomination& hold) const;

  // Whether the hold would bind the unit, had it not stalled.
  bool is_only_stalled(const Nomination& hold) const { return gives_way(hold) && binds_by_rank(hold); }

 private:
  bool binds_by_rank(const Nomination& hold) const;
  bool gives_way(const Nomination& hold) const;

  const Unit& unit_;
};

}  // namespace alicorn::engine
