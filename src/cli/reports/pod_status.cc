#include "cli/reports/pod_status.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>
#include <utility>

#include "api/json.h"

namespace alicorn::cli {
namespace {

constexpr std::string_view kOurSchedulerName = "yunikorn";
constexpr std::string_view kExplanationReason = "FailedScheduling";
constexpr auto kOtherRelevantReasons = std::to_array<std::string_view>(
    {"GangScheduling", "GangSchedulingFailed", "PlaceholderTimeOut", "Preempted", "ApplicationFailed"});

// Events written through either of the two APIs keep their times in different fields.
Instant last_seen(Json event) {
  return std::max({instant_of(event["series"]["lastObservedTime"]), instant_of(event["eventTime"]),
                   instant_of(event["lastTimestamp"])});
}

Json latest_event(const std::vector<Json>& events, std::string_view reason) {
  Json latest;
  for (const Json event : events) {
    if (event["reason"].text() == reason && last_seen(event) >= last_seen(latest)) latest = event;
  }
  return latest;
}

bool has_ended(Json pod) {
  const std::string phase = pod["status"]["phase"].string();
  return phase == "Succeeded" || phase == "Failed";
}

std::string ending_of(Json status) {
  std::string text = "It has ended as " + status["phase"].string();
  if (status["reason"]) text += fmt::format(" ({})", status["reason"].string());
  return status["message"] ? text + ": " + status["message"].string() : text + '.';
}

// Returns an empty string if the pod waits for our scheduler.
std::string why_it_does_not_wait(Json pod) {
  if (has_ended(pod)) return ending_of(pod["status"]);
  if (pod["metadata"]["deletionTimestamp"]) return "It is being deleted.";
  const std::string node = pod["spec"]["nodeName"].string();
  if (!node.empty()) return fmt::format("It is bound to node {}, and is {}.", node, pod["status"]["phase"].string());
  const std::string scheduler = pod["spec"]["schedulerName"].string();
  if (scheduler == kOurSchedulerName) return "";
  return fmt::format("It is for the scheduler \"{}\". For Alicorn to place it, create it with schedulerName: {}.",
                     scheduler, kOurSchedulerName);
}

std::string why_it_waits(Json pod, Json explanation) {
  if (explanation) return explanation["message"].string();
  for (const Json condition : pod["status"]["conditions"].items()) {
    if (condition["type"].text() == "PodScheduled" && condition["message"]) return condition["message"].string();
  }
  return "It is Pending, and neither its status nor its events say why.";
}

}  // namespace

bool awaits_our_scheduler(Json pod) { return why_it_does_not_wait(pod).empty(); }

KubernetesExplanation explanation_from_kubernetes(Json pod, const std::vector<Json>& events, const std::string& note) {
  const bool waits = awaits_our_scheduler(pod);
  const Json why = waits ? latest_event(events, kExplanationReason) : Json();
  const auto time_of = [](Json event) -> Instant { return std::chrono::floor<std::chrono::seconds>(last_seen(event)); };
  KubernetesExplanation explanation = {.namespace_name = pod["metadata"]["namespace"].string(),
                                       .name = pod["metadata"]["name"].string(),
                                       .phase = pod["status"]["phase"].string(),
                                       .node = pod["spec"]["nodeName"].string(),
                                       .summary = waits ? why_it_waits(pod, why) : why_it_does_not_wait(pod),
                                       .note = note};
  if (why) explanation.summary_time = time_of(why);
  for (const std::string_view reason : kOtherRelevantReasons) {
    if (const Json event = latest_event(events, reason)) {
      explanation.events.push_back({std::string(reason), time_of(event), event["message"].string()});
    }
  }
  return explanation;
}

std::string kubernetes_report(const KubernetesExplanation& explanation, const Style& style) {
  std::string text = style.paint(Tone::Strong, explanation.summary);
  if (explanation.summary_time) text += fmt::format(" ({})", style.relative(*explanation.summary_time));
  text += "\n\n";

  std::vector<TonedRow> rows;
  rows.reserve(explanation.events.size());
  for (const auto& [reason, time, message] : explanation.events)
    rows.push_back({{style.relative(time), reason, message}});
  if (!rows.empty()) text += toned_table({{"LAST SEEN"}, {"REASON"}, {"MESSAGE"}}, std::move(rows), style) + '\n';
  return text + style.paint(Tone::Warning, "This is from the pod's status and events. " + explanation.note) + '\n';
}

boost::json::object kubernetes_json(const KubernetesExplanation& explanation) {
  const auto event_json = [](const KubernetesExplanation::Event& event) {
    return api::Fields()
        .always("reason", event.reason)
        .always("time", utc_text(event.time))
        .unless_empty("message", event.message)
        .take();
  };
  return api::Fields()
      .always("source", "kubernetes")
      .unless_empty("namespace", explanation.namespace_name)
      .unless_empty("name", explanation.name)
      .unless_empty("phase", explanation.phase)
      .unless_empty("node", explanation.node)
      .always("summary", explanation.summary)
      .unless_empty("summaryTime", api::part_if_set(explanation.summary_time, utc_text))
      .always("events", api::each_part(explanation.events, event_json))
      .always("note", explanation.note)
      .take();
}

}  // namespace alicorn::cli
