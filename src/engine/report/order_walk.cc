#include "engine/report/order_walk.h"

#include <algorithm>

#include "base/check.h"
#include "engine/queueing/unit.h"
#include "engine/state/past_use.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

bool goes_later(const ApplicationKey* a, const ApplicationKey* b) { return *b < *a; }

bool passes_later(const OrderWalk::Job* a, const OrderWalk::Job* b) {
  const PodSet* const first = a->work.back().pod_set;
  const PodSet* const second = b->work.back().pod_set;
  const bool is_daemon = first->pod_class->trusted_daemon;
  return is_daemon != second->pod_class->trusted_daemon ? !is_daemon : ByFirstPod()(second, first);
}

}  // namespace

OrderWalk::OrderWalk(const Queue& top, const Pod& pod, const Backlog& backlog, const RaisedMaximums& raised)
    : pod_(pod), backlog_(backlog), raised_(raised), top_(add_level(top, nullptr)) {}

OrderWalk::Level& OrderWalk::add_level(const Queue& queue, Level* parent) {
  Level& level = levels_[&queue];
  level = {.key = {.queue = &queue},
           .used = queue.used,
           .pending = queue.pending,
           .parent = parent,
           .priorities = queue.priorities,
           .priority = queue.priority};
  for (const Application* application : queue.applications) {
    const std::list<PodSet>& pod_sets = backlog_.pod_sets_of(*application);
    if (pod_sets.empty()) continue;
    const ApplicationKey& key = pod_sets.front().owner->key;
    if (std::ranges::any_of(pod_sets, [&](const PodSet& pod_set) { return passes_order(pod_set); }) &&
        passes_next(job_of(key))) {
      add_passing(job_of(key));
    } else {
      level.applications.push_back(&key);
    }
  }
  std::ranges::make_heap(level.applications, goes_later);
  for (const auto& [path, child] : queue.children) {
    if (!child->pending.empty()) add_level(*child, &level);
  }
  refresh(level);
  return level;
}

bool OrderWalk::passes_order(const PodSet& pod_set) const {
  const Pod& first = pod_set.first_pod();
  return pod_set.pod_class->passes_order() || (first.has_required_node() && !pod_.has_required_node() &&
                                               first.application->queue == pod_.application->queue &&
                                               first.spec->namespace_name == pod_.spec->namespace_name);
}

void OrderWalk::add_passing(Job& job) {
  passing_.push_back(&job);
  std::ranges::push_heap(passing_, passes_later);
}

OrderWalk::Job& OrderWalk::job_of(const ApplicationKey& key) {
  const auto [entry, is_new] = jobs_.try_emplace(key.application);
  Job& job = entry->second;
  if (!is_new) return job;
  job = {.key = key,
         .used = key.application->used,
         .priorities = key.application->priorities,
         .work = unplaced_work_of(*key.application, backlog_)};
  std::ranges::stable_partition(job.work, [&](const UnplacedUnits& units) { return passes_order(*units.pod_set); });
  std::ranges::reverse(job.work);
  return job;
}

OrderWalk::Job* OrderWalk::next() {
  if (!passing_.empty()) {
    std::ranges::pop_heap(passing_, passes_later);
    Job* const job = passing_.back();
    passing_.pop_back();
    return job;
  }
  while (top_.has_work()) {
    Level* level = &top_;
    while (level->applications.empty()) {
      has_compared_queues_ |= level->children.size() > 1;
      level = *level->children.begin();
    }
    std::ranges::pop_heap(level->applications, goes_later);
    Job& job = job_of(*level->applications.back());
    level->applications.pop_back();
    if (!job.work.empty()) return &job;
    end_turn(job);
  }
  return nullptr;
}

void OrderWalk::place(Job& job, std::int64_t count) {
  UnplacedUnits& units = job.work.back();
  check(count > 0 && count <= units.count, "a turn places some of the units that are left");
  const Unit unit(units.pod_set->first_pod());
  for (const PodSet* pod_set : unit.pod_sets()) {
    const auto pods = static_cast<std::uint32_t>(pod_set->pod_class->with_gang ? pod_set->pods.size() : count);
    job.priorities.remove(pod_set->pod_class->priority, pods);
    levels_.at(job.application().queue).priorities.remove(pod_set->pod_class->priority, pods);
  }
  Resources size;
  size.add_multiple(units.size, count);
  job.used += size;
  charge(*job.application().queue, size);
  units.count -= count;
  if (units.count == 0) job.work.pop_back();
  end_turn(job);
}

void OrderWalk::refuse(Job& job) {
  job.work.pop_back();
  end_turn(job);
}

void OrderWalk::charge(const Queue& queue, const Resources& size) {
  for (Level* level = &levels_.at(&queue); level != nullptr; level = level->parent) {
    level->used += size;
    level->pending -= size;
  }
}

void OrderWalk::end_turn(Job& job) {
  Level& leaf = levels_.at(job.application().queue);
  if (passes_next(job)) {
    add_passing(job);
  } else if (!job.work.empty()) {
    job.key = sort_key(job.application(), job.used, job.priorities.highest().value_or(0));
    leaf.applications.push_back(&job.key);
    std::ranges::push_heap(leaf.applications, goes_later);
  }
  for (Level* level = &leaf; level != nullptr; level = level->parent) refresh(*level);
}

void OrderWalk::refresh(Level& level) {
  const Queue& queue = *level.key.queue;
  if (level.parent == nullptr) return;
  if (level.is_listed) level.parent->children.erase(&level);

  const std::optional<std::int32_t> shown = totals::shown_priority(queue, level.priorities);
  if (level.priority) level.parent->priorities.remove(*level.priority);
  if (shown) level.parent->priorities.add(*shown);
  level.priority = shown;
  level.key.priority = shown.value_or(0);
  level.key.leading_priority = queue.parent->properties.priority_first ? level.key.priority : 0;
  level.key.share = share_of(level);
  level.key.pending = level.pending;

  level.is_listed = level.has_work();
  if (level.is_listed) level.parent->children.insert(&level);
}

double OrderWalk::share_of(const Level& level) const {
  const Queue& queue = *level.key.queue;
  const auto max_of = [&](const Queue& above) -> const Resources& {
    return raised_.contains(&above) ? raised_.at(&above) : above.max;
  };
  return dominant_share_against(use_that_orders(queue, level.used), queue, max_of);
}

}  // namespace alicorn::engine
