#include "api/change_plan_json.h"

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn::api {
namespace {

// Indexed by QueueChange::Kind and by Fate.
constexpr auto kQueueActions = std::to_array<std::string_view>({"create", "change", "drain", "remove"});
constexpr auto kFates = std::to_array<std::string_view>({"start", "wait", "preempt", "keep", "fail"});

std::int64_t whole_seconds(Duration duration) { return std::chrono::floor<std::chrono::seconds>(duration).count(); }

json::object change_json(const SettingChange& change);
json::object change_json(const QueueChange& change);
json::object change_json(const Excess& excess);
json::object change_json(const PodChange& change);
json::object change_json(const QueueFate& sum);
json::object change_json(const PlacementChange& change);

template <typename Change>
json::array change_list(const std::vector<Change>& changes) {
  return each_part(changes, [](const Change& change) { return change_json(change); });
}

json::object change_json(const SettingChange& change) {
  return Fields()
      .always("setting", change.setting)
      .unless_empty("before", change.before)
      .unless_empty("after", change.after)
      .take();
}

json::object change_json(const QueueChange& change) {
  return Fields()
      .always("queue", change.path)
      .always("action", kQueueActions.at(std::to_underlying(change.kind)))
      .always("settings", change_list(change.settings))
      .unless_empty("applications", change.applications)
      .take();
}

json::object change_json(const Excess& excess) {
  return Fields()
      .always("kind", excess.kind)
      .always("name", excess.name)
      .always("queue", excess.queue)
      .always("resource", excess.resource)
      .always("used", excess.used)
      .always("limit", excess.limit)
      .take();
}

json::object change_json(const PodChange& change) {
  const PodSpec& pod = *change.pod;
  Fields fields;
  fields.always("namespace", pod.namespace_name)
      .always("name", pod.name)
      .always("fate", kFates.at(std::to_underlying(change.fate)))
      .always("otherwise", kFates.at(std::to_underlying(change.otherwise)))
      .always("application", change.application)
      .unless_empty("queue", change.queue)
      .always("user", pod.membership->user.name)
      .always("request", *pod.requests)
      .unless_empty("placeholder", pod.membership->placeholder)
      .unless_empty("node", change.node)
      .unless_empty("reason", change.reason);
  if (is_event(change.fate)) fields.always("afterSeconds", whole_seconds(change.after));
  if (is_event(change.otherwise)) fields.always("otherwiseAfterSeconds", whole_seconds(change.otherwise_after));
  return fields.take();
}

json::object change_json(const QueueFate& sum) {
  return Fields()
      .unless_empty("queue", sum.queue)
      .always("fate", kFates.at(std::to_underlying(sum.fate)))
      .always("pods", sum.pods)
      .always("request", sum.request)
      .take();
}

json::object change_json(const PlacementChange& change) {
  return Fields()
      .always("application", change.application)
      .always("user", change.user)
      .unless_empty("before", change.before)
      .unless_empty("after", change.after)
      .unless_empty("rejection", change.rejection)
      .take();
}

}  // namespace

json::object change_plan_json(const ChangePlan& plan, std::size_t most_of_each_fate) {
  json::array pods;
  std::array<std::size_t, kFates.size()> counts{};
  for (const PodChange& change : plan.pods) ++counts.at(std::to_underlying(change.fate));
  for (const PodChange* change : plan.some_pods(most_of_each_fate)) pods.emplace_back(change_json(*change));
  json::object counts_by_fate;
  for (std::size_t fate = 0; fate < kFates.size(); ++fate) counts_by_fate[kFates.at(fate)] = counts.at(fate);
  return Fields()
      .always("version", 1)
      .always("changes", plan.has_changes())
      .unless_empty("asOf", plan.as_of ? rfc3339(*plan.as_of) : "")
      .always("horizonSeconds", whole_seconds(plan.horizon))
      .always("settings", change_list(plan.settings))
      .always("queues", change_list(plan.queues))
      .always("overLimit", change_list(plan.excesses))
      .always("podCounts", std::move(counts_by_fate))
      .always("podsByQueue", change_list(plan.pods_by_queue()))
      .always("pods", std::move(pods))
      .always("resubmitted", change_list(plan.placements))
      .always("notes", plan.notes)
      .take();
}

}  // namespace alicorn::api
