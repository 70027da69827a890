#include "engine/commit/write_log.h"

#include <algorithm>

namespace alicorn::engine {
namespace {

constexpr Duration kFirstBackOff = std::chrono::milliseconds(500);
constexpr Duration kLongestBackOff = std::chrono::seconds(30);
constexpr int kMostDoublings = 6;

}  // namespace

Duration back_off_after(int earlier_failures, Duration at_least) {
  const Duration wait = kFirstBackOff * (1 << std::min(earlier_failures, kMostDoublings));
  return std::min(std::max(wait, at_least), kLongestBackOff);
}

WriteId WriteLog::start(Pod& pod) {
  const WriteId id = start_outside_window(pod);
  in_flight_[id].in_window = pod.spec;
  ready_.started(pod.spec->namespace_name);
  return id;
}

WriteId WriteLog::start_outside_window(Pod& pod) {
  const WriteId id = attempts_[&pod].in_flight = ids_.next();
  in_flight_[id] = {.pod = &pod};
  return id;
}

Pod* WriteLog::end(WriteId id) {
  const Flight flight = std::move(in_flight_.extract(id).mapped());
  if (flight.in_window) ready_.ended(flight.in_window->namespace_name);
  return flight.pod;
}

void WriteLog::schedule(Pod& pod, Instant when) { later_[set_next(pod, {.due = when})] = &pod; }

void WriteLog::enqueue(Pod& pod, std::size_t rank, std::int32_t priority) {
  ready_.push(pod.spec->namespace_name,
              set_next(pod, {.due = kNever, .lateness = -std::int64_t{priority}, .rank = rank}), &pod);
}

const WriteLog::Place& WriteLog::set_next(const Pod& pod, Place place) {
  Attempts& attempts = attempts_[&pod];
  unschedule(pod, attempts);
  place.serial = ++places_made_;
  return attempts.next.emplace(place);
}

void WriteLog::unschedule(const Pod& pod, Attempts& attempts) {
  const std::optional<Place> place = std::exchange(attempts.next, std::nullopt);
  if (place && later_.erase(*place) == 0) ready_.erase(pod.spec->namespace_name, *place);
}

void WriteLog::back_off(Pod& pod, Instant now, Duration at_least) {
  schedule(pod, now + back_off_after(attempts_[&pod].failures++, at_least));
}

Pod* WriteLog::take_due(Instant now) {
  while (!later_.empty() && later_.begin()->first.due <= now) {
    const auto due = later_.extract(later_.begin());
    ready_.push(due.mapped()->spec->namespace_name, due.key(), due.mapped());
  }
  if (!ready_.can_pop(window_)) return nullptr;
  Pod* pod = ready_.pop();
  attempts_.at(pod).next.reset();
  return pod;
}

Instant WriteLog::next_due() const {
  if (ready_.can_pop(window_)) return {};
  return later_.empty() ? kNever : later_.begin()->first.due;
}

bool WriteLog::would_pass_another(const Pod& pod) const {
  const auto& line = ready_.waiting_in(pod.spec->namespace_name);
  return !line.empty() && line.rbegin()->first.due == kNever && -line.rbegin()->first.lateness < pod.spec->priority;
}

bool WriteLog::is_in_flight(const Pod& pod) const {
  const auto found = attempts_.find(&pod);
  return found != attempts_.end() && awaits(found->second.in_flight);
}

bool WriteLog::busy(const Pod& pod) const {
  const auto found = attempts_.find(&pod);
  return found != attempts_.end() && (awaits(found->second.in_flight) || found->second.next);
}

void WriteLog::forget(const Pod& pod) {
  const auto found = attempts_.find(&pod);
  if (found == attempts_.end()) return;
  if (const auto flight = in_flight_.find(found->second.in_flight); flight != in_flight_.end()) {
    flight->second.pod = nullptr;
  }
  unschedule(pod, found->second);
  attempts_.erase(found);
}

}  // namespace alicorn::engine
