#include "engine/planning/precedence.h"

#include "engine/planning/backfill/loan_terms.h"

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
  if (&queue == &other.queue) {
    if (priority != other.priority || !queue.properties.smallest_first) return priority > other.priority;
    // A gang that has begun keeps its room. Being owed must agree with other queues' view, or ranks could form a cycle.
    const bool has_begun = other.application.is_gang_with_placed_pods();
    return !has_begun && sort_key(application) < sort_key(other.application) && (is_owed() || !other.is_owed());
  }
  if (const bool owed = is_owed(); owed != other.is_owed()) return owed;
  const Queue& shared = common_ancestor(queue, other.queue);
  return shared.properties.priority_first &&
         carried_up(priority, queue, &shared) > carried_up(other.priority, other.queue, &shared);
}

bool HoldRights::binds_start(const Nomination& hold) const {
  return (is_unconditional(hold) || hold.is_kept_room() || (!gives_way(hold) && !unit_.finishes_gang())) &&
         binds_holder(hold);
}

bool HoldRights::binds_holder(const Nomination& hold) const {
  if (!binds_by_rank(hold)) return false;
  const bool is_older = unit_.hold() != nullptr && unit_.hold()->serial < hold.serial;
  return !is_older || is_unconditional(hold) || hold.is_kept_room() || Rank::of(hold).outranks(Rank::of(unit_));
}

bool HoldRights::binds_new_hold(const Nomination& hold) const {
  const bool is_equal = hold.hold.queue == &unit_.queue() && hold.hold.size == unit_.quota_size();
  return (is_equal || !gives_way(hold)) && binds_by_rank(hold);
}

bool HoldRights::binds_preemptor(const Nomination& hold) const {
  return binds_start(hold) &&
         (is_unconditional(hold) || &Rank::of(hold).queue == &unit_.queue() || Rank::of(hold).is_owed());
}

bool HoldRights::binds_by_rank(const Nomination& hold) const {
  if (hold.kind == NominationKind::Foreign) return hold.pods.front()->spec->priority >= unit_.priority();
  if (is_held_for(hold, unit_) || unit_.is_trusted_daemon()) return false;
  if (unit_.loan().is_taken() && would_lend(hold, unit_, unit_.loan())) return false;
  return is_unconditional(hold) || !Rank::of(unit_).outranks(Rank::of(hold));
}

// With a planned start, a hold stalls only for those whom it could not lend to, in another queue or namespace.
bool HoldRights::gives_way(const Nomination& hold) const {
  if (!hold.hold.stalled) return false;
  const bool is_neighbour =
      hold.hold.queue != &unit_.queue() || hold.application->namespace_name() != unit_.application().namespace_name();
  return !hold.hold.plan.start || (is_neighbour && unit_.run_limit() == kNoLimit);
}

}  // namespace alicorn::engine
