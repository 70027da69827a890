#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>

#include "engine/planning/preemption/victim_order.h"
#include "engine/queueing/unit.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// The resources that a unit lacks, as opposed to those that it merely asks for.
using Shortages = absl::InlinedVector<ResourceName, 4>;

// What becomes of a pod whose queue is over its guarantee in one short resource, and within it in another.
enum class Sparing : std::uint8_t { WithinAnyShortage, WithinAllShortages };

// What gives a unit the right to its victims. A priority does only in a queue that asks for it, and only there.
enum class Right : std::uint8_t { Guarantee, Priority };

// For explanations, which ask whether a change would let a unit preempt.
struct Supposing {
  const Resources* guarantee = nullptr;  // Of the unit's own queue.
  bool any_priority = false;
};

// When the minRuntime of its queue stops protecting a placed pod. It counts from the start of the pod's job.
Instant protected_until(const Pod& pod);

// Whom one unit may preempt for its queue's guarantee, and how much quota it needs them to free.
//
// A unit preempts only if all of it fits in its guarantee, and a queue loses pods only while it stays at or above its
// own. A victim that is created again therefore cannot take the room back. Both count pods that are leaving as gone and
// pods with a nomination as placed, so a burst takes no more than one pod after another would.
//
// Both are judged in the resources that are short, and a guarantee protects only those that it names. If the unit's own
// guarantee names none that is short, each side is judged in all that its guarantee does name.
//
// A pod of a tenant's DaemonSet draws on no guarantee. It takes only lower priorities, also in its own queue, and all
// that protects a victim's queue still holds.
class PreemptionScope {
 public:
  // The scope follows the trial as that changes.
  PreemptionScope(const Unit& unit, const Trial& trial, Instant now, Right right = Right::Guarantee,
                  Sparing sparing = Sparing::WithinAnyShortage, Supposing supposing = {});

  // What rules preemption out, whoever runs where.
  std::optional<PreemptionStatus> obstacle() const;
  // What runs in the queues in scope that have something to spare.
  struct Candidates {
    std::optional<VictimPriority> lowest;  // Unset if no queue has.
    bool any_outranked = false;
    std::size_t queues_visited = 0;
  };
  Candidates candidates() const;
  // By fences, policies, priorities and age.
  bool covers(const Pod& victim) const;
  // The lowest priority with which the unit would outrank the victim. Unset if fences or offsets leave none.
  std::optional<std::int32_t> priority_to_take(const Pod& victim) const;
  // When the first pod that covers() has refused for its age alone no longer is too young.
  Instant next_of_age() const { return next_of_age_; }
  // Whether only victims give the unit any right: it has none to room that is coming free anyway.
  bool needs_victims() const { return unit_.is_daemon() || right_ == Right::Priority; }

  // Says what the unit lacks on the nodes in question, for the calls below. What a full queue lacks is always short.
  void judge_by(const Shortages& on_nodes);
  // Whether the unit is within its own queue's guarantee. Those of ancestors are part of the quota that it may lack.
  bool is_entitled() const;
  bool can_spare(const Pod& victim) const;
  // Whether can_spare() has refused a pod that Sparing::WithinAllShortages would have given up.
  bool has_spared_for_one_shortage() const { return has_spared_for_one_shortage_; }
  // Whether a maximum or a guarantee above the unit has no room for it, and whether a victim would help with that.
  bool lacks_quota() const;
  bool frees_lacking_quota(const Pod& victim) const;

 private:
  // A maximum or a guarantee on the unit's path, in one resource.
  struct Cap {
    const Queue* queue;
    ResourceName resource;
    Total most;  // What the queue may hold before the unit joins it.
    bool is_guarantee;
  };
  using Guarantors = absl::InlinedVector<const Queue*, 4>;
  enum class Standing : std::uint8_t { NotNamed, Within, Over };

  void add_caps(const Queue& queue, const Resources& limit, bool is_guarantee);
  bool is_passed(const Cap& cap) const { return trial_.load_soon(*cap.queue, cap.resource) > cap.most; }
  // Whether the cap is passed in a resource that counts.
  bool stands_in_the_way(const Cap& cap) const;
  bool outranks(const Pod& victim) const;
  bool is_short(const ResourceName& resource) const;
  bool is_guaranteed(const ResourceName& resource) const;
  const Queue& find_subtree() const;
  void add_candidates_below(const Queue& queue, Candidates& found) const;
  // The highest priority that a victim there may have. Unset if none may be taken.
  std::optional<std::int64_t> ceiling_in(const Queue& queue) const;
  std::optional<std::int64_t> ceiling_for(std::int32_t own_priority, const Queue& queue) const;

  // The queues with a guarantee from this one up to, but not including, the one that it shares with the unit.
  Guarantors guarantors_of(const Queue& queue) const;
  // Where the guarantors would stand in a resource after a loss.
  Standing standing_of(const Guarantors& guarantors, const ResourceName& resource, Total loss) const;
  bool only_shares_guarantee(const Queue& queue) const;
  bool can_spare_without_shortage(const Pod& victim, const Guarantors& guarantors) const;
  bool could_spare_anything(const Queue& queue) const;

  const Unit& unit_;
  const Queue& leaf_;
  const Trial& trial_;
  Instant now_;
  Right right_;
  Sparing sparing_;
  bool any_priority_;
  mutable Instant next_of_age_ = kNever;
  mutable bool has_spared_for_one_shortage_ = false;
  absl::InlinedVector<Cap, 4> caps_;
  const Queue* highest_guarantor_ = nullptr;  // Of the queues whose guarantee the unit draws on.
  const Queue* subtree_ = nullptr;            // Victims come from its subtree.
  Shortages short_of_quota_;
  Shortages short_;
  bool guarantee_names_shortage_ = false;
  mutable absl::flat_hash_map<const Queue*, std::optional<std::int64_t>> ceilings_;
};

}  // namespace alicorn::engine
