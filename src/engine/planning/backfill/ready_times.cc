#include "engine/planning/backfill/ready_times.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "engine/planning/holds/drained.h"
#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

// Beside all that others hold, whenever they will need it.
Total room_now_on(const Node& node, const ResourceName& resource, const Trial& trial) {
  return trial.room(node, resource, Room::Soon) - node.leaving[resource];
}

Resources lacking_in(const QuotaUsage& quota, const Unit& unit) {
  const HoldRights rights(unit);
  Resources lacking;
  for (const auto& [resource, amount] : unit.quota_size()) {
    const std::optional<Total> max = quota.max.find(resource);
    if (!max) continue;
    Total excess = quota.taken(resource) + amount - *max;
    for (const Nomination* hold : quota.holds) excess += rights.binds_start(*hold) ? hold->hold.size[resource] : 0;
    if (excess > 0) lacking.add(resource, excess);
  }
  return lacking;
}

Ready later_of(const Ready& a, const Ready& b) {
  Ready later = b.last != nullptr && (a.last == nullptr || a.time.at < b.time.at) ? b : a;
  later.time.basis = std::max(a.time.basis, b.time.basis);
  return later;
}

}  // namespace

ReadyTimes::ReadyTimes(const Unit& unit, const State& state, NodeIndex& index, Guessing guessing)
    : unit_(unit),
      state_(state),
      index_(index),
      guessing_(guessing),
      minds_other_pods_(minds_other_pods(unit, index)) {}

std::optional<Ready> ReadyTimes::on(const Node& node, const Pod& pod, const Trial& trial) {
  Resources lacking;
  for (const auto& [resource, amount] : *pod.size) {
    const Total room = room_now_on(node, resource, trial);
    if (amount > room) lacking.add(resource, amount - room);
  }
  // Which pods a rule needs gone is not worth a search, so it waits for all.
  const bool needs_all_gone = minds_other_pods_ && !index_.allows(pod.pod_set->shape(), node, trial.moves());
  if (lacking.empty() && !needs_all_gone) return Ready{.time = {.at = state_.now()}};

  for (const Pod* other : node.pods) consider(*other, trial);
  if (!needs_all_gone) return once_freed(std::move(lacking));
  Resources all;
  for (const Pod* other : node.pods) {
    if (trial.will_end(*other)) all += *other->size;
  }
  if (all.empty()) return std::nullopt;
  all.raise_to(lacking);
  return once_freed(std::move(all));
}

std::span<const Ready> ReadyTimes::slots_on(const Node& node, const Pod& pod, std::size_t most, const Trial& trial) {
  const std::span size(pod.size->begin(), pod.size->end());
  absl::InlinedVector<Total, 4> room;
  for (const auto& [resource, amount] : size) room.push_back(room_now_on(node, resource, trial));
  const auto add_slots = [&](const Ready& ready) {
    while (slots_.size() < most && std::ranges::equal(size, room, std::less_equal(), &Resources::Entry::amount)) {
      for (std::size_t i = 0; i < size.size(); ++i) room[i] -= size[i].amount;
      slots_.push_back(ready);
    }
  };
  slots_.clear();
  add_slots({.time = {.at = state_.now()}});
  for (const Pod* other : node.pods) consider(*other, trial);
  sort_ends();
  for (const Ready& end : ends_) {
    for (std::size_t i = 0; i < size.size(); ++i) room[i] += (*end.last->size)[size[i].name];
    add_slots(end);
  }
  ends_.clear();
  return slots_;
}

std::optional<Ready> ReadyTimes::on_all(std::span<const Placement> placements) {
  Trial trial(std::bind_front(&HoldRights::binds_holder, HoldRights(unit_)), own_gang_of(unit_));
  Ready all{.time = {.at = state_.now()}};
  for (const Placement& placement : placements) {
    const std::optional<Ready> ready = on(*placement.node, *placement.pod, trial);
    if (!ready) return std::nullopt;
    all = later_of(all, *ready);
    if (unit_.is_gang()) trial.add(placement);
  }
  return all;
}

std::optional<Ready> ReadyTimes::in_quotas() {
  const Trial trial = without_holds(unit_);
  Ready all{.time = {.at = state_.now()}};
  const auto wait_for = [&](const QuotaUsage& quota, const Queue& queue) {
    Resources lacking = lacking_in(quota, unit_);
    if (lacking.empty()) return true;
    consider_pods_under(queue, quota, trial);
    const std::optional<Ready> ready = once_freed(std::move(lacking));
    if (ready) all = later_of(all, *ready);
    return ready.has_value();
  };
  for (const Account* account : unit_.application().accounts) {
    if (!wait_for(*account, *account->queue)) return std::nullopt;
  }
  for (const Queue& queue : PathToRoot(unit_.queue())) {
    if (queue.parent != nullptr && !wait_for(queue, queue)) return std::nullopt;
  }
  return all;
}

void ReadyTimes::consider(const Pod& pod, const Trial& trial) {
  ++index_.work().visits;
  const std::optional<ExpectedEnd> end =
      trial.will_end(pod) ? expected_end_of(pod, state_.run_times(), state_.now(), guessing_) : std::nullopt;
  if (!end) return;
  ends_.push_back({.time = *end, .last = &pod});
  if (end->basis == TimeBasis::Guesses) next_guessed_end_ = std::min(next_guessed_end_, end->at);
}

void ReadyTimes::consider_pods_under(const Queue& queue, const QuotaUsage& quota, const Trial& trial) {
  for (const Application* application : queue.applications) {
    ++index_.work().visits;
    if (application->used.empty() || std::ranges::count(quotas_of(*application), &quota) == 0) continue;
    for (const Pod* pod : application->pods) {
      if (pod->node != nullptr) consider(*pod, trial);
    }
  }
  for (const auto& [path, child] : queue.children) consider_pods_under(*child, quota, trial);
}

void ReadyTimes::sort_ends() {
  std::ranges::sort(ends_, {}, [](const Ready& end) { return std::tuple(end.time, end.last->serial); });
}

std::optional<Ready> ReadyTimes::once_freed(Resources lacking) {
  sort_ends();
  Ready ready;
  for (const Ready& end : ends_) {
    for (const auto& [resource, amount] : *end.last->size) {
      const Total freed = std::min(amount, lacking[resource]);
      if (freed == 0) continue;
      lacking.add(resource, -freed);
      ready = later_of(ready, end);
    }
    if (lacking.empty()) break;
  }
  ends_.clear();
  return lacking.empty() ? std::optional(ready) : std::nullopt;
}

}  // namespace alicorn::engine
