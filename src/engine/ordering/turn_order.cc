#include "engine/ordering/turn_order.h"

#include <utility>

namespace alicorn::engine {

void TurnOrder::file(Contender& contender) {
  if (contender.listed != contender.offered.empty()) return;
  contender.listed = !contender.listed;
  if (contender.listed) {
    list(contender);
  } else {
    unlist(contender);
  }
}

void TurnOrder::set_key(Contender& contender, ApplicationKey key) {
  if (contender.listed) unlist(contender);
  contender.key = std::move(key);
  if (contender.listed) list(contender);
}

void TurnOrder::path_changed(const Queue& leaf) {
  for (Level* level = &level_of(leaf); level != nullptr; level = level->parent) mark_stale(*level);
}

void TurnOrder::forget(const Queue& queue) {
  repair();
  levels_.erase(&queue);
}

Lane* TurnOrder::next() {
  repair();
  if (root_ == nullptr || root_->contenders_below == 0) return nullptr;
  const Level* level = root_;
  while (level->contenders.empty()) level = *level->children.begin();
  return *(*level->contenders.begin())->offered.begin();
}

TurnOrder::Level& TurnOrder::level_of(const Queue& queue) {
  if (const auto found = levels_.find(&queue); found != levels_.end()) return found->second;
  Level* parent = queue.parent == nullptr ? nullptr : &level_of(*queue.parent);
  Level& level = levels_[&queue];
  level.key.queue = &queue;
  level.parent = parent;
  if (parent == nullptr) root_ = &level;
  return level;
}

void TurnOrder::list(Contender& contender) {
  Level& leaf = level_of(*contender.application().queue);
  leaf.contenders.insert(&contender);
  for (Level* level = &leaf; level != nullptr; level = level->parent) {
    if (level->contenders_below++ == 0) mark_stale(*level);
  }
}

void TurnOrder::unlist(Contender& contender) {
  Level& leaf = level_of(*contender.application().queue);
  leaf.contenders.erase(&contender);
  for (Level* level = &leaf; level != nullptr; level = level->parent) {
    if (--level->contenders_below == 0) mark_stale(*level);
  }
}

void TurnOrder::mark_stale(Level& level) {
  if (level.parent != nullptr && !std::exchange(level.stale, true)) stale_.push_back(&level);
}

// The sets come out the same in whatever order the levels are repaired.
void TurnOrder::repair() {
  if (std::exchange(all_stale_, false)) {
    for (auto& [queue, level] : levels_) mark_stale(level);
  }
  for (Level* level : stale_) {
    level->stale = false;
    auto& siblings = level->parent->children;
    // Mostly it has just had its turn, and is still first.
    if (level->listed_in_parent) siblings.erase(*siblings.begin() == level ? siblings.begin() : siblings.find(level));
    level->listed_in_parent = level->contenders_below != 0;
    const Queue& queue = *level->key.queue;
    level->key = level->listed_in_parent ? sort_key(queue) : QueueKey{.queue = &queue};
    if (level->listed_in_parent) siblings.insert(level);
  }
  stale_.clear();
}

}  // namespace alicorn::engine
