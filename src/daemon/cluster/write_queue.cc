#include "daemon/cluster/write_queue.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/object_key.h"
#include "base/overloaded.h"
#include "daemon/cluster/write_outcome.h"

namespace alicorn::cluster {
namespace {

// If only one of qps and burst is set, the other has YuniKorn's default.
std::optional<RateLimit> rate_limit_of(const Settings& settings) {
  constexpr int kDefault = 1000;
  if (!settings.qps && !settings.burst) return std::nullopt;
  return RateLimit{.per_second = settings.qps.value_or(kDefault), .burst = settings.burst.value_or(kDefault)};
}

constexpr Duration kEventsGiveWayFor = std::chrono::seconds(1);

std::string_view namespace_of(const Write& write) {
  const auto of_claim = [](const auto& claim) { return namespace_in(claim.key); };
  using Name = std::string_view;
  return std::visit(Overloaded{[](const CreatePlaceholder& create) -> Name { return create.owner->namespace_name; },
                               [&](const ReserveVolume& reserve) { return of_claim(*reserve.claim); },
                               [&](const SelectNode& select) { return of_claim(*select.claim); },
                               [&](const ProtectClaim& protection) { return of_claim(*protection.claim); },
                               [&](const SetClaimStatus& update) { return of_claim(*update.claim); },
                               [&](const DeleteExtendedClaim& deletion) { return of_claim(*deletion.claim); },
                               [](const SetGroupPhase& update) -> Name { return update.group->key.namespace_name; },
                               [](const MergedEvent& merged) -> Name { return merged.event.regarding.namespace_name; },
                               [](const auto& of_pod) -> Name { return of_pod.pod->namespace_name; }},
                    write);
}

}  // namespace

WriteQueue::WriteQueue(const Settings& settings)
    : write_throttle_(limits::kWritesInFlight, rate_limit_of(settings)),
      event_throttle_(limits::kEventsInFlight, rate_limit_of(settings)) {}

void WriteQueue::push(Effect effect) {
  std::visit(
      Overloaded{[this](PostEvent& event) { events_.push(std::move(event)); },
                 [this](Milestone& milestone) { events_.push(std::move(milestone)); }, [](WakeAt& /*not a write*/) {},
                 [](LookUpGroups& /*not a write*/) {}, [this](auto& write) { add(std::move(write)); }},
      effect);
}

void WriteQueue::add(Write write) {
  const bool is_status = std::holds_alternative<SetWaitingCondition>(write) || std::holds_alternative<FailPod>(write);
  const std::string namespace_name(namespace_of(write));
  writes_.push(namespace_name, {.is_status = is_status, .serial = ++added_}, std::move(write));
}

std::optional<kube::Moment> WriteQueue::next_write_start() const {
  return writes_.can_pop(write_throttle_.window()) ? std::optional(write_throttle_.next_start()) : std::nullopt;
}

std::optional<kube::Moment> WriteQueue::next_event_start() const {
  if (events_held_ || !events_.can_pop(is_busy() ? 1 : event_throttle_.window())) return std::nullopt;
  if (!is_busy()) return event_throttle_.next_start();
  if (!busy_since_) return std::nullopt;
  return std::max(event_throttle_.next_start(), *busy_since_ + kEventsGiveWayFor);
}

std::optional<kube::Moment> WriteQueue::next_start() const {
  const std::optional<kube::Moment> write = next_write_start();
  const std::optional<kube::Moment> event = next_event_start();
  return write && event ? std::min(write, event) : std::max(write, event);
}

std::optional<Write> WriteQueue::pop(kube::Moment now) {
  busy_since_ = is_busy() ? std::optional(busy_since_.value_or(now)) : std::nullopt;
  if (const auto start = next_write_start(); start && *start <= now) {
    Write write = writes_.pop();
    writes_.started(namespace_of(write));
    if (std::holds_alternative<Bind>(write)) ++binds_in_flight_;
    write_throttle_.started(now);
    return write;
  }
  if (const auto start = next_event_start(); !start || now < *start) return std::nullopt;
  event_throttle_.started(now);
  return events_.pop();
}

void WriteQueue::ended(const Write& write, const kube::Response& response, kube::Moment now, double jitter) {
  const auto* event = std::get_if<MergedEvent>(&write);
  event != nullptr ? events_.ended(*event) : writes_.ended(namespace_of(write));
  if (std::holds_alternative<Bind>(write)) --binds_in_flight_;

  Throttle& throttle = event != nullptr ? event_throttle_ : write_throttle_;
  if (concerns_every_write(response)) {
    throttle.pushed_back(now, retry_after_of(response), jitter);
  } else {
    throttle.answered(now);
  }
}

}  // namespace alicorn::cluster
