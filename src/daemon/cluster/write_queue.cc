#include "daemon/cluster/write_queue.h"

#include <utility>

#include "base/overloaded.h"
#include "daemon/cluster/write_outcome.h"

namespace alicorn::cluster {
namespace {

// If only one of the two is set, the other has YuniKorn's default.
std::optional<RateLimit> rate_limit_of(const Settings& settings) {
  constexpr int kDefault = 1000;
  if (!settings.qps && !settings.burst) return std::nullopt;
  return RateLimit{.per_second = settings.qps.value_or(kDefault), .burst = settings.burst.value_or(kDefault)};
}

Write take_first(std::deque<Write>& line) {
  Write write = std::move(line.front());
  line.pop_front();
  return write;
}

}  // namespace

WriteQueue::WriteQueue(const Settings& settings)
    : write_pace_(kWritesInFlight, rate_limit_of(settings)), event_pace_(kEventsInFlight, rate_limit_of(settings)) {}

void WriteQueue::push(Effect effect) {
  std::visit(Overloaded{[this](Bind& bind) { binds_.emplace_back(std::move(bind)); },
                        [this](CreatePlaceholder& write) { binds_.emplace_back(std::move(write)); },
                        [this](MarkVictim& write) { binds_.emplace_back(std::move(write)); },
                        [this](DeletePod& write) { binds_.emplace_back(std::move(write)); },
                        [this](ReserveVolume& write) { binds_.emplace_back(std::move(write)); },
                        [this](SelectNode& write) { binds_.emplace_back(std::move(write)); },
                        [this](SetWaitingCondition& update) { statuses_.emplace_back(std::move(update)); },
                        [this](FailPod& failure) { statuses_.emplace_back(std::move(failure)); },
                        [this](PostEvent& event) { events_.push(std::move(event)); },
                        [this](Milestone& milestone) { events_.push(std::move(milestone)); },
                        [](WakeAt& /*not a write*/) {}, [](LookUpGroups& /*not a write*/) {}},
             effect);
}

std::optional<kube::Moment> WriteQueue::next_start() const {
  if (!binds_.empty() || !statuses_.empty()) return write_pace_.next_start();
  if (!events_.empty() && binds_in_flight_ == 0 && !events_held_) return event_pace_.next_start();
  return std::nullopt;
}

std::optional<Write> WriteQueue::pop(kube::Moment now) {
  if (const auto start = next_start(); !start || now < *start) return std::nullopt;
  std::deque<Write>& line = binds_.empty() ? statuses_ : binds_;
  Write write = line.empty() ? Write(events_.pop()) : take_first(line);
  if (std::holds_alternative<Bind>(write)) ++binds_in_flight_;
  pace_of(write).started(now);
  return write;
}

void WriteQueue::ended(const Write& write, const kube::Response& response, kube::Moment now, double jitter) {
  if (std::holds_alternative<Bind>(write)) --binds_in_flight_;
  if (concerns_every_write(response)) {
    pace_of(write).pushed_back(now, retry_after_of(response), jitter);
  } else {
    pace_of(write).answered(now);
  }
}

Pace& WriteQueue::pace_of(const Write& write) {
  return std::holds_alternative<MergedEvent>(write) ? event_pace_ : write_pace_;
}

}  // namespace alicorn::cluster
