#include "engine/state/meter.h"

#include <algorithm>
#include <chrono>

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
  dial.rate.add_multiple(size, sign);
  dial.offset.add_multiple(size, -sign * milliseconds_of(at));
  // An idle dial may be dropped, so only an application that keeps it turning may remember it.
  application.dial = application.used.empty() || dial.rate.empty() ? nullptr : &dial;
  if (!dial.rate.empty()) return;
  dial.idle_since = at;
  idle_.emplace(at, Key(application));
  if (idle_.size() > kMostIdle) forget(idle_.extract(idle_.begin()).value().second);
}

// A user's counter must not fall while short-lived namespaces come and go, so another of its dials takes the reading.
void Meter::forget(const Key& key) {
  const auto gone = dials_.extract(key);
  const auto is_heir = [&](auto entry) {
    return entry != dials_.end() && entry->first.queue == key.queue && entry->first.user == key.user;
  };
  auto heir = dials_.lower_bound(key);
  if (!is_heir(heir) && heir != dials_.begin()) --heir;
  if (!is_heir(heir)) return;
  heir->second.inherited += gone.mapped().offset;
  heir->second.inherited += gone.mapped().inherited;
  heir->second.since = std::min(heir->second.since, gone.mapped().since);
}

std::vector<MeterRow> Meter::rows(Instant now) const {
  std::vector<MeterRow> rows;
  rows.reserve(dials_.size());
  for (const auto& [key, dial] : dials_) {
    MeterRow row = {.queue = key.queue, .user = key.user, .since = dial.since};
    if (!dial.inherited.empty()) {
      MeterRow& past = rows.emplace_back(row);
      for (const auto& [name, reading] : dial.inherited)
        past.resource_seconds[*name] = static_cast<double>(reading) / 1000;
    }
    row.namespace_name = key.namespace_name;
    if (dial.rate.empty()) row.until = dial.idle_since;
    for (const auto& [name, offset] : dial.offset) {
      row.resource_seconds[*name] = static_cast<double>(offset + dial.rate[name] * milliseconds_of(now)) / 1000;
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace alicorn::engine
