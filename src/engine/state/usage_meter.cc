#include "engine/state/usage_meter.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <tuple>

#include "engine/state/queue.h"

namespace alicorn::engine {
namespace {

Total milliseconds_of(Instant time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

void add_to_history(const Pod& pod, const PodBefore& before, Duration held, const std::string& instance_type_label) {
  ResourceHistory& history = before.application->resource_history.edit();
  ResourceSeconds& unpreempted = pod.is_placeholder() ? history.placeholders : history.usage;
  const std::string* type = before.node->known() ? find_value(before.node->spec->labels, instance_type_label) : nullptr;
  ResourceMap& sum = (pod.deletion == DeletionReason::Preempted ? history.preempted
                                                                : unpreempted)[type != nullptr ? *type : "UNKNOWN"];
  const Total seconds = std::chrono::floor<std::chrono::seconds>(held).count();
  for (const auto& [name, amount] : *before.size) sum[*name] = saturated(sum[*name] + amount * seconds);
}

void add_change(const Pod& pod, const Application& application, const Resources& size, Instant until,
                std::vector<UsageChange>& changes) {
  UsageChange change = {.owner = {application.queue->path, application.namespace_name(), application.user.name},
                        .size = size.to_map(),
                        .placeholder = pod.is_placeholder(),
                        .from = pod.metered_until,
                        .until = until,
                        .created = application.originator->created};
  const auto key = [](const UsageChange& c) {
    return std::tie(c.from, c.until, c.created, c.placeholder, c.owner, c.size);
  };
  if (!changes.empty() && key(changes.back()) == key(change)) {
    ++changes.back().pods;
  } else {
    changes.push_back(std::move(change));
  }
}

}  // namespace

void UsageMeter::pod_changed(Pod& pod, const PodBefore& before, Instant now, const std::string& instance_type_label) {
  if (before.is_same_allocation(pod) && before.size == pod.size) return;
  if (before.is_allocation()) {
    add_rate(*before.application, *before.size, -1, now);
    add_to_history(pod, before, now - pod.metered_until, instance_type_label);
    if (changes_) add_change(pod, *before.application, *before.size, now, *changes_);
    pod.metered_until = now;
  }
  if (pod.application == nullptr || pod.node == nullptr) return;
  pod.metered_until = std::min(std::max(pod.metered_until, pod.placed_at), now);
  add_rate(*pod.application, *pod.size, 1, pod.metered_until);
  if (changes_) add_beginning(pod, *changes_);
}

std::vector<UsageChange> UsageMeter::take_changes() {
  return std::exchange(changes_, std::vector<UsageChange>()).value_or(std::vector<UsageChange>());
}

void UsageMeter::add_beginning(const Pod& pod, std::vector<UsageChange>& changes) {
  if (pod.application != nullptr && pod.node != nullptr) add_change(pod, *pod.application, *pod.size, kNever, changes);
}

UsageMeter::Key::Key(const Application& application)
    : queue(application.queue->path), user(application.user.name), namespace_name(application.namespace_name()) {}

UsageIntegral& UsageMeter::integral_of(const Application& application) {
  const Key key(application);
  UsageIntegral& integral = integrals_[key];
  if (integral.rate.empty()) idle_.erase({integral.idle_since, key});
  return integral;
}

void UsageMeter::add_rate(Application& application, const Resources& size, int sign, Instant at) {
  UsageIntegral& integral = application.integral != nullptr ? *application.integral : integral_of(application);
  integral.since = std::min(integral.since, at);
  integral.rate.add_multiple(size, sign);
  integral.offset.add_multiple(size, -sign * milliseconds_of(at));
  // An idle integral may be dropped, so only an application that keeps it turning may remember it.
  application.integral = application.used.empty() || integral.rate.empty() ? nullptr : &integral;
  if (!integral.rate.empty()) return;
  integral.idle_since = at;
  idle_.emplace(at, Key(application));
  if (idle_.size() > kMostIdle) forget(idle_.extract(idle_.begin()).value().second);
}

// The counters of a user and of a queue must not fall while namespaces and users come and go. So another integral of
// the queue takes the reading, if possible one of the same user.
void UsageMeter::forget(const Key& key) {
  const UsageIntegral gone = std::move(integrals_.extract(key).mapped());
  const auto likeness = [&](auto entry) {
    if (entry == integrals_.end() || entry->first.queue != key.queue) return 0;
    return entry->first.user == key.user ? 2 : 1;
  };
  auto heir = integrals_.lower_bound(key);
  if (heir != integrals_.begin() && likeness(std::prev(heir)) > likeness(heir)) --heir;
  if (likeness(heir) == 0) return;
  UsageIntegral& integral = heir->second;
  Resources& account = heir->first.user == key.user ? integral.inherited : integral.inherited_from_others;
  account += gone.offset;
  account += gone.inherited;
  integral.inherited_from_others += gone.inherited_from_others;
  integral.since = std::min(integral.since, gone.since);
}

std::vector<MeterRow> UsageMeter::rows(Instant now) const {
  std::vector<MeterRow> rows;
  rows.reserve(integrals_.size());
  for (const auto& [key, integral] : integrals_) {
    const auto add = [&](MeterRow row, const Resources& readings) {
      for (const auto& [name, reading] : readings) row.resource_seconds[*name] = static_cast<double>(reading) / 1000;
      rows.push_back(std::move(row));
    };
    if (!integral.inherited_from_others.empty())
      add({.queue = key.queue, .since = integral.since}, integral.inherited_from_others);
    if (!integral.inherited.empty())
      add({.queue = key.queue, .user = key.user, .since = integral.since}, integral.inherited);
    MeterRow& row = rows.emplace_back(
        MeterRow{.queue = key.queue, .user = key.user, .since = integral.since, .namespace_name = key.namespace_name});
    for (const auto& [name, offset] : integral.offset) {
      row.resource_seconds[*name] = static_cast<double>(offset + integral.rate[name] * milliseconds_of(now)) / 1000;
    }
  }
  return rows;
}

}  // namespace alicorn::engine
