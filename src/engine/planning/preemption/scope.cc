#include "engine/planning/preemption/scope.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace alicorn::engine {

PreemptionScope::PreemptionScope(const Pod& pod, const Trial& trial)
    : pod_(pod), leaf_(*pod.application->queue), trial_(trial) {
  for (const Queue& queue : PathToRoot(leaf_)) {
    if (queue.parent == nullptr) break;
    add_bounds(queue, queue.max, /*is_guarantee=*/false);
    // A leaf with a guarantee of its own does not draw on its ancestors'.
    if (queue.guaranteed.empty() || highest_guarantor_ == &leaf_ || pod.has_required_node()) continue;
    add_bounds(queue, queue.guaranteed, /*is_guarantee=*/true);
    highest_guarantor_ = &queue;
  }
  subtree_ = &find_subtree();
}

void PreemptionScope::add_bounds(const Queue& queue, const Resources& limit, bool is_guarantee) {
  for (const auto& [resource, amount] : *pod_.size) {
    if (const std::optional<Total> most = limit.find(resource))
      bounds_.push_back({&queue, resource, *most - amount, is_guarantee});
  }
}

// A full queue is a fence too: victims outside it would free none of its quota.
const Queue& PreemptionScope::find_subtree() const {
  const auto is_full = [&](const Queue* queue) {
    return std::ranges::any_of(bounds_,
                               [&](const Bound& b) { return b.queue == queue && !b.is_guarantee && is_passed(b); });
  };
  const Queue* queue = &leaf_;
  while (queue->parent != nullptr && queue->properties.preemption_policy != PreemptionPolicy::Fence &&
         !is_full(queue)) {
    queue = queue->parent;
  }
  return *queue;
}

std::optional<PreemptionStatus> PreemptionScope::obstacle() const {
  if (pod_.has_required_node()) return std::nullopt;
  if (std::ranges::none_of(bounds_, &Bound::is_guarantee)) return PreemptionStatus::NoGuarantee;
  if (std::ranges::any_of(bounds_, [&](const Bound& b) { return b.queue == &leaf_ && is_passed(b); })) {
    return PreemptionStatus::OverGuarantee;
  }
  return subtree_ == &leaf_ ? std::optional(PreemptionStatus::Fenced) : std::nullopt;
}

bool PreemptionScope::fits_guarantee() const {
  return std::ranges::any_of(bounds_, &Bound::is_guarantee) &&
         std::ranges::none_of(bounds_, [&](const Bound& bound) { return bound.is_guarantee && is_passed(bound); });
}

bool PreemptionScope::has_candidates_below(const Queue& queue) const {
  if (queue.used.empty()) return false;
  if (!queue.applications.empty() && ceiling_in(queue) && can_spare(queue, nullptr)) return true;
  return std::ranges::any_of(queue.children, [&](const auto& child) { return has_candidates_below(*child.second); });
}

bool PreemptionScope::covers(const Pod& victim) const {
  const Queue& queue = *victim.application->queue;
  if (pod_.has_required_node()) {
    if (victim.spec->priority >= pod_.spec->priority) return false;
    if (&queue == &leaf_) return queue.properties.preemption_policy != PreemptionPolicy::Disabled;
  }
  const auto [known, is_new] = ceilings_.try_emplace(&queue);
  if (is_new && can_spare(queue, nullptr)) known->second = ceiling_in(queue);
  return known->second && victim.spec->priority <= *known->second;
}

// The pod's priority is carried up to the shared ancestor and down to the victim's queue, through offsets and fences.
std::optional<std::int64_t> PreemptionScope::ceiling_in(const Queue& queue) const {
  if (&queue == &leaf_ || queue.properties.preemption_policy == PreemptionPolicy::Disabled) return std::nullopt;
  if (!is_within(queue, *subtree_)) return std::nullopt;
  const Queue* shared = &common_ancestor(leaf_, queue);
  std::int64_t priority = pod_.spec->priority;
  for (const Queue* up = &leaf_; up != shared; up = up->parent) {
    priority = (up->properties.priority_fence ? 0 : priority) + up->properties.priority_offset;
  }

  absl::InlinedVector<const QueueProperties*, 4> way_down;
  for (const Queue* down = &queue; down != shared; down = down->parent) way_down.push_back(&down->properties);
  for (const QueueProperties* properties : std::views::reverse(way_down)) {
    priority -= properties->priority_offset;
    if (!properties->priority_fence) continue;
    return priority < 0 ? std::nullopt : std::optional(std::numeric_limits<std::int64_t>::max());
  }
  return priority;
}

// In some resource that the pod asks for, every guarantee between the victim and the shared ancestor must still be met.
bool PreemptionScope::can_spare(const Queue& queue, const Resources* size) const {
  const Queue* shared = &common_ancestor(leaf_, queue);
  absl::InlinedVector<const Queue*, 4> guarantors;
  for (const Queue* level = &queue; level != shared; level = level->parent) {
    if (!level->guaranteed.empty()) guarantors.push_back(level);
  }
  // Queues that only share a guarantee would take it from each other in turn.
  if (guarantors.empty()) return highest_guarantor_ == nullptr || !is_within(queue, *highest_guarantor_);

  return std::ranges::any_of(*pod_.size, [&](const auto& wanted) {
    const Total loss = size == nullptr ? 1 : (*size)[wanted.name];
    bool guaranteed = false;
    for (const Queue* guarantor : guarantors) {
      const std::optional<Total> floor = guarantor->guaranteed.find(wanted.name);
      if (floor && trial_.load_soon(*guarantor, wanted.name) - loss < *floor) return false;
      // It must be one that would keep the victim's successor from preempting in turn.
      guaranteed |= floor && (guarantor == &queue || queue.guaranteed.empty());
    }
    return guaranteed && loss > 0;
  });
}

bool PreemptionScope::lacks_quota() const {
  return std::ranges::any_of(bounds_, [&](const Bound& bound) { return is_passed(bound); });
}

bool PreemptionScope::frees_lacking_quota(const Pod& victim) const {
  return std::ranges::any_of(bounds_, [&](const Bound& bound) {
    return (*victim.size)[bound.resource] > 0 && is_passed(bound) &&
           is_within(*victim.application->queue, *bound.queue);
  });
}

}  // namespace alicorn::engine
