#include "engine/report/order_walk.h"

#include <algorithm>
#include <limits>

#include "engine/state/past_use.h"

namespace alicorn::engine {
namespace {

bool goes_later(const ApplicationKey* a, const ApplicationKey* b) { return *b < *a; }

}  // namespace

OrderWalk::OrderWalk(const Queue& top, const Backlog& backlog, const RaisedMaximums& raised)
    : backlog_(backlog), raised_(raised), top_(add_level(top, nullptr)) {}

OrderWalk::Level& OrderWalk::add_level(const Queue& queue, Level* parent) {
  Level& level = levels_[&queue];
  level = {.key = {.pending = queue.pending, .queue = &queue}, .used = queue.used, .parent = parent};
  for (const Application* application : queue.applications) {
    const std::list<PodSet>& pod_sets = backlog_.pod_sets_of(*application);
    if (!pod_sets.empty()) level.applications.push_back(&pod_sets.front().owner->key);
  }
  std::ranges::make_heap(level.applications, goes_later);
  for (const auto& [path, child] : queue.children) {
    if (!child->pending.empty()) level.children.push_back(&add_level(*child, &level));
  }
  refresh(level);
  return level;
}

OrderWalk::Job* OrderWalk::next() {
  while (top_.has_work) {
    Level* level = &top_;
    while (level->applications.empty()) {
      Level* first = nullptr;
      for (Level* child : level->children) {
        if (!child->has_work) continue;
        has_compared_queues_ |= first != nullptr;
        if (first == nullptr || child->key < first->key) first = child;
      }
      level = first;
    }
    std::ranges::pop_heap(level->applications, goes_later);
    const ApplicationKey& key = *level->applications.back();
    level->applications.pop_back();
    const auto [entry, is_new] = jobs_.try_emplace(key.application);
    Job& job = entry->second;
    if (is_new) {
      job = {.key = key, .used = key.application->used, .work = unplaced_work_of(*key.application, backlog_)};
      std::ranges::reverse(job.work);
    }
    if (!job.work.empty()) return &job;
    end_turn(job);
  }
  return nullptr;
}

void OrderWalk::place(Job& job, std::int64_t count) {
  UnplacedUnits& units = job.work.back();
  job.used.add_multiple(units.size, count);
  for (Level* level = &levels_.at(job.application().queue); level != nullptr; level = level->parent) {
    level->used.add_multiple(units.size, count);
    level->key.pending.add_multiple(units.size, -count);
  }
  units.count -= count;
  if (units.count == 0) job.work.pop_back();
  end_turn(job);
}

// A refused pod still lends its priority to its application and its queues.
void OrderWalk::refuse(Job& job) {
  job.refused_priority = std::max(job.refused_priority, std::optional(job.work.back().priority));
  Level& leaf = levels_.at(job.application().queue);
  leaf.refused_priority = std::max(leaf.refused_priority, job.refused_priority);
  job.work.pop_back();
  end_turn(job);
}

void OrderWalk::end_turn(Job& job) {
  Level& leaf = levels_.at(job.application().queue);
  if (!job.work.empty()) {
    const std::int32_t priority = *std::max(job.refused_priority, std::optional(job.work.back().priority));
    job.key = sort_key(job.application(), job.used, priority);
    leaf.applications.push_back(&job.key);
    std::ranges::push_heap(leaf.applications, goes_later);
  }
  for (Level* level = &leaf; level != nullptr; level = level->parent) refresh(*level);
}

void OrderWalk::refresh(Level& level) const {
  const Queue& queue = *level.key.queue;
  level.has_work = !level.applications.empty();
  std::optional<std::int32_t> highest = level.refused_priority;
  if (level.has_work) {
    highest = std::max(
        highest, queue.properties.priority_first ? level.applications.front()->priority : queue.priorities.highest());
  }
  for (const Level* child : level.children) {
    level.has_work |= child->has_work;
    highest = std::max(highest, child->priority);
  }
  if (level.parent == nullptr) return;

  using Priority = std::numeric_limits<std::int32_t>;
  level.priority = highest.transform([&](std::int32_t own) {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(carried_up(own, queue, queue.parent), Priority::min(), Priority::max()));
  });
  level.key.priority = level.priority.value_or(0);
  level.key.leading_priority = queue.parent->properties.priority_first ? level.key.priority : 0;
  level.key.share = share_of(level);
}

double OrderWalk::share_of(const Level& level) const {
  const Queue& queue = *level.key.queue;
  const auto max_of = [&](const Queue& above) -> const Resources& {
    return raised_.contains(&above) ? raised_.at(&above) : above.max;
  };
  double largest = 0;
  for (const auto& [resource, amount] : use_that_orders(queue, level.used)) {
    const std::optional<Total> base = share_base(queue, resource, max_of);
    if (base) largest = std::max(largest, *base == 0 ? 1 : amount / static_cast<double>(*base));
  }
  return largest;
}

}  // namespace alicorn::engine
