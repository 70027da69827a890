#include "engine/writes/write_log.h"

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
  Attempts& attempts = attempts_[&pod];
  attempts.in_flight = ids_.next();
  const bool is_retry = attempts.failures != 0 || attempts.place.second != 0;
  in_flight_[attempts.in_flight] = {.pod = &pod, .is_retry = is_retry};
  if (is_retry) ++retries_in_flight_;
  return attempts.in_flight;
}

Pod* WriteLog::end(WriteId id) {
  const Flight flight = in_flight_.extract(id).mapped();
  if (flight.is_retry) --retries_in_flight_;
  return flight.pod;
}

void WriteLog::schedule(Pod& pod, Instant when) {
  Attempts& attempts = attempts_[&pod];
  unschedule(attempts);
  attempts.turn = {when, ++turns_};
  due_[attempts.turn] = &pod;
}

void WriteLog::enqueue(Pod& pod, std::size_t rank) {
  Attempts& attempts = attempts_[&pod];
  unschedule(attempts);
  attempts.place = {rank, ++turns_};
  queued_[attempts.place] = &pod;
}

void WriteLog::unschedule(const Attempts& attempts) {
  due_.erase(attempts.turn);
  queued_.erase(attempts.place);
}

void WriteLog::back_off(Pod& pod, Instant now, Duration at_least) {
  schedule(pod, now + back_off_after(attempts_[&pod].failures++, at_least));
}

Pod* WriteLog::take_due(Instant now) {
  if (!due_.empty() && due_.begin()->first.first <= now) return due_.extract(due_.begin()).mapped();
  return queued_.empty() ? nullptr : queued_.extract(queued_.begin()).mapped();
}

Instant WriteLog::next_due() const {
  if (!queued_.empty()) return {};
  return due_.empty() ? kNever : due_.begin()->first.first;
}

bool WriteLog::is_in_flight(const Pod& pod) const {
  const auto found = attempts_.find(&pod);
  return found != attempts_.end() && awaits(found->second.in_flight);
}

bool WriteLog::busy(const Pod& pod) const {
  const auto found = attempts_.find(&pod);
  return found != attempts_.end() && (awaits(found->second.in_flight) || due_.contains(found->second.turn) ||
                                      queued_.contains(found->second.place));
}

void WriteLog::forget(const Pod& pod) {
  const auto found = attempts_.find(&pod);
  if (found == attempts_.end()) return;
  if (const auto flight = in_flight_.find(found->second.in_flight); flight != in_flight_.end()) {
    flight->second.pod = nullptr;
  }
  unschedule(found->second);
  attempts_.erase(found);
}

}  // namespace alicorn::engine
