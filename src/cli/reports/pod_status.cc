#include "cli/reports/pod_status.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace alicorn::cli {
namespace {

constexpr std::string_view kOurSchedulerName = "yunikorn";
constexpr std::string_view kExplanationReason = "FailedScheduling";
constexpr auto kOtherRelevantReasons = std::to_array<std::string_view>(
    {"GangScheduling", "GangSchedulingFailed", "PlaceholderTimeOut", "Preempted", "ApplicationFailed"});

// Events written through either of the two APIs keep their times in different fields.
Instant last_seen(const Json& event) {
  return std::max({instant_of(event["series"]["lastObservedTime"]), instant_of(event["eventTime"]),
                   instant_of(event["lastTimestamp"])});
}

Json latest_event(const std::vector<Json>& events, std::string_view reason) {
  Json latest;
  for (const Json& event : events) {
    if (event["reason"].text() == reason && last_seen(event) >= last_seen(latest)) latest = event;
  }
  return latest;
}

bool has_ended(const Json& pod) {
  const std::string phase = pod["status"]["phase"].text();
  return phase == "Succeeded" || phase == "Failed";
}

std::string ending_of(const Json& status) {
  std::string text = "It has ended as " + status["phase"].text();
  if (status["reason"].present()) text += fmt::format(" ({})", status["reason"].text());
  return status["message"].present() ? text + ": " + status["message"].text() : text + '.';
}

// Returns an empty string if the pod waits for our scheduler.
std::string why_it_does_not_wait(const Json& pod) {
  if (has_ended(pod)) return ending_of(pod["status"]);
  if (pod["metadata"]["deletionTimestamp"].present()) return "It is being deleted.";
  const std::string node = pod["spec"]["nodeName"].text();
  if (!node.empty()) return fmt::format("It is bound to node {}, and is {}.", node, pod["status"]["phase"].text());
  const std::string scheduler = pod["spec"]["schedulerName"].text();
  if (scheduler == kOurSchedulerName) return "";
  return fmt::format("It is for the scheduler \"{}\". For Alicorn to place it, create it with schedulerName: {}.",
                     scheduler, kOurSchedulerName);
}

std::string why_it_waits(const Json& pod, const Json& explanation) {
  if (explanation.present()) return explanation["message"].text();
  for (const Json& condition : pod["status"]["conditions"].items()) {
    if (condition["type"].text() == "PodScheduled" && condition["message"].present())
      return condition["message"].text();
  }
  return "It is Pending, and neither its status nor its events say why.";
}

}  // namespace

bool awaits_our_scheduler(const Json& pod) { return why_it_does_not_wait(pod).empty(); }

Json explanation_from_kubernetes(const Json& pod, const std::vector<Json>& events, const std::string& note) {
  const bool waits = awaits_our_scheduler(pod);
  const Json explanation = waits ? latest_event(events, kExplanationReason) : Json();
  const auto time_of = [](const Json& event) { return Json::of_text(utc_text(last_seen(event))); };
  std::vector<Json> relevant;
  for (const std::string_view reason : kOtherRelevantReasons) {
    const Json event = latest_event(events, reason);
    if (!event.present()) continue;
    relevant.push_back(
        Json::of_members({{"reason", event["reason"]}, {"time", time_of(event)}, {"message", event["message"]}}));
  }
  return Json::of_members(
      {{"source", Json::of_text("kubernetes")},
       {"namespace", pod["metadata"]["namespace"]},
       {"name", pod["metadata"]["name"]},
       {"phase", pod["status"]["phase"]},
       {"node", pod["spec"]["nodeName"]},
       {"summary", Json::of_text(waits ? why_it_waits(pod, explanation) : why_it_does_not_wait(pod))},
       {"summaryTime", explanation.present() ? time_of(explanation) : Json()},
       {"events", Json::of_items(relevant)},
       {"note", Json::of_text(note)}});
}

std::string kubernetes_report(const Json& explanation, const Style& style) {
  std::string text = style.paint(Tone::Strong, explanation["summary"].text());
  if (explanation["summaryTime"].present())
    text += fmt::format(" ({})", style.relative(instant_of(explanation["summaryTime"])));
  text += "\n\n";

  const std::vector<Json> events = explanation["events"].items();
  std::vector<TonedRow> rows;
  rows.reserve(events.size());
  for (const Json& event : events) {
    rows.push_back({{style.relative(instant_of(event["time"])), event["reason"].text(), event["message"].text()}});
  }
  if (!rows.empty()) text += toned_table({{"LAST SEEN"}, {"REASON"}, {"MESSAGE"}}, std::move(rows), style) + '\n';
  return text + style.paint(Tone::Warning, "This is from the pod's status and events. " + explanation["note"].text()) +
         '\n';
}

}  // namespace alicorn::cli
