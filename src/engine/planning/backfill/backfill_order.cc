#include "engine/planning/backfill/backfill_order.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/planning/backfill/loan_terms.h"
#include "engine/planning/placer.h"

namespace alicorn::engine {
namespace {

// A queue that shares its room out fairly does the same with the gaps.
bool fills_shortest_first(const Queue& queue) {
  return queue.properties.application_sort == ApplicationSort::Fifo && queue.properties.half_life == Duration::zero();
}

// Drops the candidates that have started or preempted meanwhile.
Pod* first_of(auto& line) {
  while (!line.empty() && line.back().pod->pod_set == nullptr) line.pop_back();
  return line.empty() ? nullptr : line.back().pod;
}

Pod* take_from(auto& line) {
  Pod* pod = line.back().pod;
  line.pop_back();
  return pod;
}

}  // namespace

Pod* BackfillOrder::take_next() {
  refresh();
  if (first_queue_as_of_ == state_.changes() && first_of(lines_[first_queue_]) != nullptr)
    return take_from(lines_[first_queue_]);
  Line* first = nullptr;
  for (auto& [queue, line] : lines_) {
    const Pod* pod = first_of(line);
    if (pod == nullptr || (first != nullptr && !goes_before(pod, first->back().pod))) continue;
    first = &line;
    first_queue_ = queue;
    first_queue_as_of_ = state_.changes();
  }
  if (first != nullptr) return take_from(*first);
  if (changes_when_listed_ == state_.changes()) return nullptr;
  reset();  // A start can help a unit that was passed over, so only a round without one is the last.
  return take_next();
}

Pod* BackfillOrder::take_shorter_than(const Unit& unit) {
  if (!fills_shortest_first(unit.queue()) || !is_behind_planned_hold(unit)) return nullptr;
  refresh();
  Line& line = lines_[&unit.queue()];
  const Pod* pod = first_of(line);
  const bool is_shorter = pod != nullptr && pod->spec->priority >= unit.priority() && line.back().run < run_of(unit);
  return is_shorter ? take_from(line) : nullptr;
}

void BackfillOrder::list_successor_of(const Pod& pod) {
  if (pod.is_placed_with_gang()) return;
  for (const auto& [owner, pod_set] : pod.pod_set->state().pod_sets) {
    const auto next = std::ranges::find_if(pod_set->pods, [&](const Pod* other) { return other != &pod; });
    if (next == pod_set->pods.end()) continue;
    Line& line = lines_[pod.application->queue];
    const Candidate successor{.pod = *next, .run = run_of(Unit(**next))};
    line.insert(
        std::ranges::find_if_not(line | std::views::reverse, [&](const Candidate& c) { return is_ahead(c, successor); })
            .base(),
        successor);
    return;
  }
}

void BackfillOrder::refresh() {
  const std::uint64_t events = state_.requeues().general() + state_.nominations().plans_made();
  if (std::exchange(listed_at_, events) == events) return;
  changes_when_listed_ = state_.changes();
  lines_.clear();
  first_queue_as_of_.reset();
  latest_start_ = {};
  lends_on_guesses_ = false;
  for (const Nomination* hold : state_.nominations().planned()) {
    latest_start_ = std::max(latest_start_, hold->hold.plan.start->at);
    lends_on_guesses_ |= hold->hold.plan.lends_on_guesses;
  }
  if (latest_start_ <= state_.now()) return;
  index_.work().visits += backlog_.all_classes().size();
  for (const ClassState* pod_class : backlog_.all_classes()) {
    const PodSet& pod_set = pod_class->first_pod_set();
    const Lack lack = pod_class->is_settled() ? lack_of(pod_class->wait->refusal) : Lack::Nodes;
    const bool has_run_time = pod_set.pod_class->run.limit != kNoLimit || lends_on_guesses_;
    if (has_run_time && (lack == Lack::Nodes || lack == Lack::Quota)) list(pod_set.first_pod());
  }
  for (auto& [queue, line] : lines_) std::ranges::sort(line | std::views::reverse, is_ahead);
}

void BackfillOrder::list(Pod& pod) {
  const auto is_in_unit = [](const PodSet& pod_set) { return pod_set.pod_class->with_gang; };
  if (pod.is_placed_with_gang() && &*std::ranges::find_if(pod.pod_set->owner->pod_sets, is_in_unit) != pod.pod_set)
    return;
  const Unit unit(pod);
  if (!has_room_in_all(unit.size(), state_, index_)) return;
  const std::optional<Loan> loan = loan_needed_by(unit, state_);
  const bool is_open = !pod.pod_set->state().is_settled();
  if (loan && (is_open || loan->until <= latest_start_))
    lines_[&unit.queue()].push_back({.pod = &pod, .run = run_of(unit)});
}

bool BackfillOrder::is_ahead(const Candidate& a, const Candidate& b) {
  if (fills_shortest_first(*a.pod->application->queue)) {
    if (a.pod->spec->priority != b.pod->spec->priority) return a.pod->spec->priority > b.pod->spec->priority;
    if (a.run != b.run) return a.run < b.run;
  }
  return goes_before(a.pod, b.pod);
}

BackfillOrder::RunTime BackfillOrder::run_of(const Unit& unit) const {
  const Duration limit = unit.run_limit();
  if (limit == kNoLimit && !lends_on_guesses_) return {kNoLimit, kNoLimit};
  const Application& application = unit.application();
  const PodSpec& pod = unit.pod().is_placeholder() ? *application.originator : *unit.pod().spec;
  return {expected_run_of(pod, limit, application.user.name, state_.run_times()).value_or(kAssumedRun), limit};
}

bool BackfillOrder::is_behind_planned_hold(const Unit& unit) const {
  if (unit.pod().nomination != nullptr || unit.pod().pod_set->pod_class->passes_order() || unit.finishes_gang())
    return false;
  return std::ranges::any_of(state_.nominations().planned(), [&](const Nomination* hold) {
    return hold->hold.queue == &unit.queue() && goes_before(hold->pods.front(), &unit.pod()) &&
           competes_with(*hold, unit, index_);
  });
}

}  // namespace alicorn::engine
