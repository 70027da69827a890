#include "engine/writes/write_log.h"

#include <algorithm>

namespace alicorn::engine {
namespace {

constexpr Duration kFirstBackOff = std::chrono::milliseconds(500);
constexpr Duration kLongestBackOff = std::chrono::seconds(30);
constexpr int kMostDoublings = 6;

}  // namespace

WriteId WriteLog::start(Pod& pod) {
  Attempts& attempts = attempts_[&pod];
  attempts.in_flight = ids_.next();
  const bool is_retry = attempts.failures != 0;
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
  Turn& turn = attempts_[&pod].turn;
  turn = {when, ++turns_};
  due_[turn] = &pod;
}

void WriteLog::back_off(Pod& pod, Instant now, Duration at_least) {
  const Duration wait = kFirstBackOff * (1 << std::min(attempts_[&pod].failures++, kMostDoublings));
  schedule(pod, now + std::min(std::max(wait, at_least), kLongestBackOff));
}

Pod* WriteLog::take_due(Instant now) { return next_due() > now ? nullptr : due_.extract(due_.begin()).mapped(); }

bool WriteLog::busy(const Pod& pod) const {
  const auto found = attempts_.find(&pod);
  return found != attempts_.end() && (awaits(found->second.in_flight) || due_.contains(found->second.turn));
}

void WriteLog::forget(const Pod& pod) {
  const auto found = attempts_.find(&pod);
  if (found == attempts_.end()) return;
  if (const auto flight = in_flight_.find(found->second.in_flight); flight != in_flight_.end()) {
    flight->second.pod = nullptr;
  }
  due_.erase(found->second.turn);
  attempts_.erase(found);
}

}  // namespace alicorn::engine
