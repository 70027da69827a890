#include "engine/state/meter.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "engine/state/queue.h"

namespace alicorn::engine {
namespace {

Total milliseconds_of(Instant time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

void add_to_history(const Pod& pod, const Standing& before, Duration held, const std::string& instance_type_label) {
  ResourceHistory& history = before.application->resource_history;
  ResourceSeconds& unpreempted = pod.is_placeholder() ? history.placeholders : history.usage;
  const std::string* type = before.node->known() ? before.node->spec->labels.find(instance_type_label) : nullptr;
  ResourceMap& sum = (pod.exit == Exit::Preempted ? history.preempted
                                                  : unpreempted)[type != nullptr ? std::string_view(*type) : "UNKNOWN"];
  const Total seconds = std::chrono::floor<std::chrono::seconds>(held).count();
  for (const auto& [name, amount] : *before.size) sum[*name] = saturated(sum[*name] + amount * seconds);
}

}  // namespace

void Meter::pod_changed(Pod& pod, const Standing& before, Instant now, const std::string& instance_type_label) {
  if (before.is_same_allocation(pod) && before.size == pod.size) return;
  if (before.is_allocation()) {
    turn(*before.application, *before.size, -1, now);
    add_to_history(pod, before, now - pod.metered_until, instance_type_label);
    pod.metered_until = now;
  }
  if (pod.application == nullptr || pod.node == nullptr) return;
  pod.metered_until = std::min(std::max(pod.metered_until, pod.placed_at), now);
  turn(*pod.application, *pod.size, 1, pod.metered_until);
}

Meter::Key::Key(const Application& application)
    : queue(application.queue->path), user(application.user.name), namespace_name(application.namespace_name()) {}

Dial& Meter::dial_of(const Application& application) {
  const Key key(application);
  Dial& dial = dials_[key];
  if (dial.rate.empty()) idle_.erase({dial.idle_since, key});
  return dial;
}

void Meter::turn(Application& application, const Resources& size, int sign, Instant at) {
  Dial& dial = application.dial != nullptr ? *application.dial : dial_of(application);
  dial.since = std::min(dial.since, at);
  dial.latest_created = std::max(dial.latest_created, application.originator->created);
  dial.rate.add_multiple(size, sign);
  dial.offset.add_multiple(size, -sign * milliseconds_of(at));
  // An idle dial may be dropped, so only an application that keeps it turning may remember it.
  application.dial = application.used.empty() || dial.rate.empty() ? nullptr : &dial;
  if (!dial.rate.empty()) return;
  dial.idle_since = at;
  idle_.emplace(at, Key(application));
  if (idle_.size() > kMostIdle) forget(idle_.extract(idle_.begin()).value().second);
}

// The counters of a user and of a queue must not fall while namespaces and users come and go. So another dial of the
// queue takes the reading, if possible one of the same user.
void Meter::forget(const Key& key) {
  const Dial gone = std::move(dials_.extract(key).mapped());
  const auto likeness = [&](auto entry) {
    if (entry == dials_.end() || entry->first.queue != key.queue) return 0;
    return entry->first.user == key.user ? 2 : 1;
  };
  auto heir = dials_.lower_bound(key);
  if (heir != dials_.begin() && likeness(std::prev(heir)) > likeness(heir)) --heir;
  if (likeness(heir) == 0) return;
  Dial& dial = heir->second;
  Resources& account = heir->first.user == key.user ? dial.inherited : dial.inherited_from_others;
  account += gone.offset;
  account += gone.inherited;
  dial.inherited_from_others += gone.inherited_from_others;
  dial.since = std::min(dial.since, gone.since);
}

std::vector<MeterRow> Meter::rows(Instant now) const {
  std::vector<MeterRow> rows;
  rows.reserve(dials_.size());
  for (const auto& [key, dial] : dials_) {
    const auto add = [&](MeterRow row, const Resources& readings) {
      for (const auto& [name, reading] : readings) row.resource_seconds[*name] = static_cast<double>(reading) / 1000;
      rows.push_back(std::move(row));
    };
    if (!dial.inherited_from_others.empty()) add({.queue = key.queue, .since = dial.since}, dial.inherited_from_others);
    if (!dial.inherited.empty()) add({.queue = key.queue, .user = key.user, .since = dial.since}, dial.inherited);
    MeterRow& row = rows.emplace_back(MeterRow{.queue = key.queue,
                                               .user = key.user,
                                               .since = dial.since,
                                               .namespace_name = key.namespace_name,
                                               .latest_created = dial.latest_created});
    for (const auto& [name, offset] : dial.offset) {
      row.resource_seconds[*name] = static_cast<double>(offset + dial.rate[name] * milliseconds_of(now)) / 1000;
    }
  }
  return rows;
}

}  // namespace alicorn::engine
