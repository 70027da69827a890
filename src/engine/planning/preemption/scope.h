#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>

#include "engine/queueing/decision.h"
#include "engine/search/trial.h"

namespace alicorn::engine {

// Whom one pod may preempt for its queue's guarantee, and how much quota it needs them to free.
//
// A pod preempts only while it fits in its guarantee, and a queue loses pods only while it stays at or above its own.
// A victim that is created again therefore cannot take the room back. Both count pods that are leaving as gone and
// pods with a nomination as placed, so a burst takes no more than one pod after another would.
//
// A pod of a tenant's DaemonSet draws on no guarantee. It takes only lower priorities, also in its own queue, and all
// that protects a victim's queue still holds.
class PreemptionScope {
 public:
  // It follows the trial as that changes.
  PreemptionScope(const Pod& pod, const Trial& trial);

  // What rules preemption out, whoever runs where.
  std::optional<PreemptionStatus> obstacle() const;
  bool fits_guarantee() const;

  // Whether any queue in reach has something to spare.
  bool has_candidates() const { return has_candidates_below(*subtree_); }
  // By fences, policies and priorities.
  bool covers(const Pod& victim) const;
  bool can_spare(const Pod& victim) const { return can_spare(*victim.application->queue, &*victim.size); }

  // Whether a maximum or a guarantee above the pod has no room for it, and whether a victim would help with that.
  bool lacks_quota() const;
  bool frees_lacking_quota(const Pod& victim) const;

 private:
  struct Bound {
    const Queue* queue;
    ResourceName resource;
    Total most;  // That the queue may hold before the pod joins it.
    bool is_guarantee;
  };

  void add_bounds(const Queue& queue, const Resources& limit, bool is_guarantee);
  bool is_passed(const Bound& bound) const { return trial_.load_soon(*bound.queue, bound.resource) > bound.most; }
  const Queue& find_subtree() const;
  bool has_candidates_below(const Queue& queue) const;
  // The highest priority that a victim there may have. Unset if none may be taken.
  std::optional<std::int64_t> ceiling_in(const Queue& queue) const;
  // Without a size: whether it can spare anything at all.
  bool can_spare(const Queue& queue, const Resources* size) const;

  const Pod& pod_;
  const Queue& leaf_;
  const Trial& trial_;
  absl::InlinedVector<Bound, 4> bounds_;
  const Queue* highest_guarantor_ = nullptr;  // Of the queues whose guarantee the pod draws on.
  const Queue* subtree_ = nullptr;            // Victims come from its subtree.
  mutable absl::flat_hash_map<const Queue*, std::optional<std::int64_t>> ceilings_;
};

}  // namespace alicorn::engine
