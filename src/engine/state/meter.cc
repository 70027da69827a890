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

Dial& Meter::dial_of(const Application& application) {
  const Key key = {application.queue->path, application.user.name};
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
  idle_.emplace(at, Key(application.queue->path, application.user.name));
  if (idle_.size() > kMostIdle) dials_.erase(idle_.extract(idle_.begin()).value().second);
}

std::vector<MeterRow> Meter::rows(Instant now) const {
  std::vector<MeterRow> rows;
  rows.reserve(dials_.size());
  for (const auto& [key, dial] : dials_) {
    MeterRow& row = rows.emplace_back(MeterRow{.queue = key.first, .user = key.second, .since = dial.since});
    for (const auto& [name, offset] : dial.offset) {
      row.resource_seconds[*name] = static_cast<double>(offset + dial.rate[name] * milliseconds_of(now)) / 1000;
    }
  }
  return rows;
}

}  // namespace alicorn::engine
