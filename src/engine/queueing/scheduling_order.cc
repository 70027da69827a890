#include "engine/queueing/scheduling_order.h"

#include <utility>

namespace alicorn::engine {

// Mostly a new pod set is the last of its application, and the one that is withdrawn is the first.
void SchedulingOrder::offer(PodSet& pod_set) {
  auto& offered = pod_set.owner->offered;
  offered.insert(offered.end(), &pod_set);
}

void SchedulingOrder::withdraw(PodSet& pod_set) {
  auto& offered = pod_set.owner->offered;
  offered.erase(*offered.begin() == &pod_set ? offered.begin() : offered.find(&pod_set));
}

void SchedulingOrder::file(WaitingApplication& owner) {
  if (owner.listed != owner.offered.empty()) return;
  owner.listed = !owner.listed;
  if (owner.listed) {
    list(owner);
  } else {
    unlist(owner);
  }
}

void SchedulingOrder::set_key(WaitingApplication& owner, ApplicationKey key) {
  if (owner.listed) unlist(owner);
  owner.key = std::move(key);
  if (owner.listed) list(owner);
}

void SchedulingOrder::path_changed(const Queue& leaf) {
  for (Level* level = &level_of(leaf); level != nullptr; level = level->parent) mark_stale(*level);
}

void SchedulingOrder::forget(const Queue& queue) {
  repair();
  levels_.erase(&queue);
}

PodSet* SchedulingOrder::next() {
  repair();
  if (root_ == nullptr || root_->applications_below == 0) return nullptr;
  const Level* level = root_;
  while (level->applications.empty()) level = *level->children.begin();
  return *(*level->applications.begin())->offered.begin();
}

SchedulingOrder::Level& SchedulingOrder::level_of(const Queue& queue) {
  if (const auto found = levels_.find(&queue); found != levels_.end()) return found->second;
  Level* parent = queue.parent == nullptr ? nullptr : &level_of(*queue.parent);
  Level& level = levels_[&queue];
  level.key.queue = &queue;
  level.parent = parent;
  if (parent == nullptr) root_ = &level;
  return level;
}

void SchedulingOrder::list(WaitingApplication& owner) {
  Level& leaf = level_of(*owner.application().queue);
  leaf.applications.insert(&owner);
  for (Level* level = &leaf; level != nullptr; level = level->parent) {
    if (level->applications_below++ == 0) mark_stale(*level);
  }
}

void SchedulingOrder::unlist(WaitingApplication& owner) {
  Level& leaf = level_of(*owner.application().queue);
  leaf.applications.erase(&owner);
  for (Level* level = &leaf; level != nullptr; level = level->parent) {
    if (--level->applications_below == 0) mark_stale(*level);
  }
}

void SchedulingOrder::mark_stale(Level& level) {
  if (level.parent != nullptr && !std::exchange(level.stale, true)) stale_.push_back(&level);
}

// The sets come out the same in whatever order the levels are repaired.
void SchedulingOrder::repair() {
  if (std::exchange(all_stale_, false)) {
    for (auto& [queue, level] : levels_) mark_stale(level);
  }
  for (Level* level : stale_) {
    level->stale = false;
    auto& siblings = level->parent->children;
    // Mostly the queue has just been served, and is still first.
    if (level->listed_in_parent) siblings.erase(*siblings.begin() == level ? siblings.begin() : siblings.find(level));
    level->listed_in_parent = level->applications_below != 0;
    if (level->listed_in_parent) {
      level->key.refresh();
      siblings.insert(level);
    } else {
      level->key = {.queue = level->key.queue};
    }
  }
  stale_.clear();
}

}  // namespace alicorn::engine
