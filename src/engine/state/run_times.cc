#include "engine/state/run_times.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/limits.h"
#include "engine/state/application.h"
#include "engine/state/pod_times.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kRunsKept = 2;

// The random suffixes that Kubernetes draws have no vowels.
bool tells_runs_apart(std::string_view word) {
  return word.find_first_of("0123456789") != std::string_view::npos ||
         word.find_first_of("aeiouy") == std::string_view::npos;
}

// Pods that name no application share an ID, and are jobs of their own unless a Job owns them.
std::size_t job_of(const Pod& pod) {
  const Membership& membership = pod.spec->membership;
  const std::string& own_name = membership.job.empty() ? pod.spec->uid : membership.job;
  return std::hash<std::string>()(membership.shares_generated_id ? own_name : pod.application->originator->uid);
}

std::optional<Duration> mean_of(const RecentRuns* recent, Duration cap) {
  if (recent == nullptr) return std::nullopt;
  return (std::min(recent->runs.front(), cap) + std::min(recent->runs.back(), cap)) / 2;
}

bool is_more_recent(const RecentRuns& a, const RecentRuns& b) {
  return std::tie(b.last_end, a.namespace_name, a.user, a.kind) <
         std::tie(a.last_end, b.namespace_name, b.user, b.kind);
}

}  // namespace

std::string kind_of_pod(std::string_view name) {
  std::string kind;
  for (const auto part : std::views::split(name, '-')) {
    const std::string_view word(part.begin(), part.end());
    if (!tells_runs_apart(word)) kind.append(kind.empty() ? "" : "-").append(word);
  }
  return kind;
}

void RunTimes::learn(const Pod& pod, Instant now) {
  const Duration run = std::clamp<Duration>(now - pod.placed_at, {}, limits::kLongestRunLimit);
  const std::size_t job = job_of(pod);
  const auto add_to = [&](std::string kind) {
    RecentRuns& recent = entry_for(pod.spec->namespace_name, pod.application->user.name, std::move(kind));
    const bool is_same_job = std::exchange(recent.latest_job, job) == job;
    if (!is_same_job && recent.runs.size() == kRunsKept) recent.runs.erase(recent.runs.begin());
    if (!is_same_job) recent.runs.emplace_back();
    recent.runs.back() = std::max(recent.runs.back(), run);
    if (const Instant limit_end = declared_end_of(pod); limit_end != kNever)
      recent.outstayed = now > limit_end + kTimeToStop || (is_same_job && recent.outstayed);
    recent.last_end = now;
  };
  add_to("");
  if (std::string kind = kind_of_pod(pod.spec->name); !kind.empty()) add_to(std::move(kind));
  trim(pod.spec->namespace_name);
}

std::optional<Duration> RunTimes::guess(const PodSpec& pod, const std::string& user, Duration cap) const {
  return mean_of(closest(pod, user), cap);
}

std::optional<Duration> RunTimes::guess(const Pod& pod) const {
  if (std::exchange(pod.recent_runs_as_of, changes_of_kinds_) != changes_of_kinds_)
    pod.recent_runs = closest(*pod.spec, pod.application->user.name);
  return mean_of(pod.recent_runs, kNoLimit);
}

const RecentRuns* RunTimes::closest(const PodSpec& pod, const std::string& user) const {
  const RecentRuns* of_user = find(pod, user, "");
  const RecentRuns* of_kind = of_user != nullptr ? find(pod, user, kind_of_pod(pod.name)) : nullptr;
  return of_kind != nullptr ? of_kind : of_user;
}

bool RunTimes::outstays_limits(const PodSpec& pod, const std::string& user) const {
  const RecentRuns* entry = find(pod, user, "");
  return entry != nullptr && entry->outstayed;
}

void RunTimes::load(std::span<const RecentRuns> rows) {
  for (const RecentRuns& row : rows) {
    if (row.runs.empty() || row.runs.size() > kRunsKept) continue;
    RecentRuns& entry = entry_for(row.namespace_name, row.user, row.kind);
    if (entry.runs.empty() || entry.last_end < row.last_end) entry = row;
    for (Duration& run : entry.runs) run = std::clamp<Duration>(run, {}, limits::kLongestRunLimit);
    trim(row.namespace_name);
  }
}

std::vector<RecentRuns> RunTimes::rows() const {
  std::vector<RecentRuns> rows;
  rows.reserve(size_);
  for (const auto& [name, entries] : namespaces_) {
    for (const auto& [key, entry] : entries) rows.push_back(entry);
  }
  std::ranges::sort(rows, is_more_recent);
  return rows;
}

const RecentRuns* RunTimes::find(const PodSpec& pod, const std::string& user, std::string kind) const {
  const auto entries = namespaces_.find(pod.namespace_name);
  if (entries == namespaces_.end()) return nullptr;
  const auto entry = entries->second.find(std::pair(user, std::move(kind)));
  return entry == entries->second.end() ? nullptr : &entry->second;
}

RecentRuns& RunTimes::entry_for(const std::string& namespace_name, const std::string& user, std::string kind) {
  ++changes_;
  const auto [entry, is_new] = namespaces_[namespace_name].try_emplace({user, std::move(kind)});
  if (is_new) {
    entry->second = {.namespace_name = namespace_name, .user = user, .kind = entry->first.second};
    ++size_;
    ++changes_of_kinds_;
  }
  return entry->second;
}

// The older half goes at once, which spares every pod's end the upkeep of an order.
void RunTimes::trim(const std::string& namespace_name) {
  const bool in_all = size_ > limits::kRecentRuns;
  const OfNamespace& own = namespaces_.at(namespace_name);
  if (!in_all && own.size() <= limits::kRecentRunsPerNamespace) return;

  std::vector<RecentRuns> candidates = in_all ? rows() : std::vector<RecentRuns>();
  if (!in_all) std::ranges::copy(own | std::views::values, std::back_inserter(candidates));
  std::ranges::sort(candidates, is_more_recent);
  ++changes_of_kinds_;
  for (const RecentRuns& row : candidates | std::views::drop(candidates.size() / 2)) {
    const auto entries = namespaces_.find(row.namespace_name);
    size_ -= entries->second.erase({row.user, row.kind});
    if (entries->second.empty()) namespaces_.erase(entries);
  }
}

}  // namespace alicorn::engine
