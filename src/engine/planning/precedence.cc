#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

// Nothing about a unit of ours lets it pass these, apart from its priority and being a trusted DaemonSet's.
bool is_unconditional(const Nomination& hold) {
  return hold.kind == NominationKind::Foreign || hold.hold.trusted_daemon;
}

}  // namespace

bool fits_guarantee(const Queue& leaf, const Resources& size) {
  bool is_guaranteed = false;
  for (const Queue& queue : PathToRoot(leaf)) {
    if (queue.guaranteed.empty()) continue;
    for (const auto& [resource, amount] : size) {
      const std::optional<Total> guaranteed = queue.guaranteed.find(resource);
      if (guaranteed && queue.taken(resource) - queue.leaving[resource] + amount > *guaranteed) return false;
      is_guaranteed |= guaranteed.has_value();
    }
    if (&queue == &leaf) break;
  }
  return is_guaranteed;
}

bool Rank::outranks(const Rank& other) const {
  if (&queue == &other.queue) return priority > other.priority;
  if (const bool owed = is_owed(); owed != other.is_owed()) return owed;
  const Queue& shared = common_ancestor(queue, other.queue);
  return shared.properties.priority_first &&
         carried_up(priority, queue, &shared) > carried_up(other.priority, other.queue, &shared);
}

bool HoldRights::binds_start(const Nomination& hold) const {
  return (is_unconditional(hold) || hold.is_kept_room() || (!hold.hold.stalled && !unit_.finishes_gang())) &&
         binds_holder(hold);
}

bool HoldRights::binds_holder(const Nomination& hold) const {
  if (!binds_by_rank(hold)) return false;
  const bool is_older = unit_.hold() != nullptr && unit_.hold()->serial < hold.serial;
  return !is_older || is_unconditional(hold) || hold.is_kept_room() || Rank::of(hold).outranks(Rank::of(unit_));
}

bool HoldRights::binds_new_hold(const Nomination& hold) const {
  const bool gives_way =
      hold.hold.stalled && (&Rank::of(hold).queue != &unit_.queue() || hold.hold.size != unit_.quota_size());
  return !gives_way && binds_by_rank(hold);
}

bool HoldRights::binds_preemptor(const Nomination& hold) const {
  return binds_start(hold) &&
         (is_unconditional(hold) || &Rank::of(hold).queue == &unit_.queue() || Rank::of(hold).is_owed());
}

bool HoldRights::binds_by_rank(const Nomination& hold) const {
  if (hold.kind == NominationKind::Foreign) return hold.pods.front()->spec->priority >= unit_.priority();
  if (is_held_for(hold, unit_) || unit_.is_trusted_daemon()) return false;
  return is_unconditional(hold) || !Rank::of(unit_).outranks(Rank::of(hold));
}

}  // namespace alicorn::engine
