#include "cli/reports/events.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/escape_controls.h"
#include "cli/amounts.h"
#include "model/record.h"

namespace alicorn::cli {
namespace {

// A % stands for the record's reference.
struct Phrase {
  RecordDetail detail;
  std::string_view words;
  std::string_view on_removal;  // If they differ.
  Tone tone = Tone::Plain;
};

constexpr auto kPhrases = std::to_array<Phrase>({
    {RecordDetail::None, "added", "removed"},
    {RecordDetail::RequestCancelled, "no longer asks for pod %"},
    {RecordDetail::RequestTimedOut, "pod % timed out while it waited", "", Tone::Warning},
    {RecordDetail::ApplicationAllocation, "pod % placed"},
    {RecordDetail::ApplicationRequest, "asks for pod %"},
    {RecordDetail::ApplicationRejected, "rejected", "", Tone::Bad},
    {RecordDetail::ApplicationNew, "submitted"},
    {RecordDetail::ApplicationAccepted, "accepted"},
    {RecordDetail::ApplicationRunning, "running"},
    {RecordDetail::ApplicationCompleting, "completing"},
    {RecordDetail::ApplicationCompleted, "completed"},
    {RecordDetail::ApplicationFailing, "failing", "", Tone::Bad},
    {RecordDetail::ApplicationFailed, "failed", "", Tone::Bad},
    {RecordDetail::ApplicationResuming, "resuming without its gang", "", Tone::Warning},
    {RecordDetail::HeldByQueue, "held by its queue's limit on applications", "", Tone::Warning},
    {RecordDetail::FreedByQueue, "no longer held by its queue's limit on applications"},
    {RecordDetail::HeldByLimit, "held by its user's or group's limit on applications", "", Tone::Warning},
    {RecordDetail::FreedByLimit, "no longer held by its user's or group's limit on applications"},
    {RecordDetail::NodeDecommissioned, "removed"},
    {RecordDetail::NodeSchedulable, "changed"},
    {RecordDetail::NodeAllocation, "took pod %", "released pod %"},
    {RecordDetail::NodeCapacity, "capacity changed"},
    {RecordDetail::NodeReservation, "reserved for pod %", "no longer reserved for pod %"},
    {RecordDetail::QueueDynamic, "created by a placement rule", "removed"},
    {RecordDetail::QueueType, "changed"},
    {RecordDetail::QueueMax, "maximum changed"},
    {RecordDetail::QueueGuaranteed, "guarantee changed"},
    {RecordDetail::QueueApplication, "application % joined", "application % left"},
    {RecordDetail::QueuePreemption, "preempts down to its maximum", "", Tone::Warning},
    {RecordDetail::AllocationCancelled, "pod % ended"},
    {RecordDetail::AllocationPreempted, "pod % preempted", "", Tone::Warning},
    {RecordDetail::AllocationTimedOut, "placeholder % released unused", "", Tone::Warning},
    {RecordDetail::AllocationReplaced, "placeholder % replaced by a member"},
    {RecordDetail::AllocationNodeRemoved, "pod % lost its node", "", Tone::Warning},
    {RecordDetail::UserLimit, "limit set in %", "limit cleared in %"},
    {RecordDetail::GroupLimit, "limit set in %", "limit cleared in %"},
    {RecordDetail::GroupLink, "charged for application %", "no longer charged for application %"},
    {RecordDetail::UserUsage, "uses more in %", "uses less in %"},
    {RecordDetail::GroupUsage, "uses more in %", "uses less in %"},
});

template <typename Enum>
bool stands_for(const Json& number, Enum value) {
  return number.integer() == static_cast<std::int64_t>(std::to_underlying(value));
}

std::string_view kind_of_object(const Json& record) {
  const Json type = record["type"];
  if (stands_for(type, RecordType::Request)) return "pod";
  if (stands_for(type, RecordType::Application)) return "app";
  if (stands_for(type, RecordType::Node)) return "node";
  if (stands_for(type, RecordType::Queue)) return "queue";
  if (!stands_for(type, RecordType::UserOrGroup)) return "object";
  const Json detail = record["eventChangeDetail"];
  return stands_for(detail, RecordDetail::UserLimit) || stands_for(detail, RecordDetail::UserUsage) ? "user" : "group";
}

Phrase phrase_of(const Json& record) {
  if (stands_for(record["type"], RecordType::Request)) return {RecordDetail::None, "of application %"};
  for (const Phrase& phrase : kPhrases) {
    if (stands_for(record["eventChangeDetail"], phrase.detail)) return phrase;
  }
  return {RecordDetail::None, "changed"};
}

std::string in_event_columns(std::string_view time, std::string_view object, std::string_view words) {
  return fmt::format("{:<20}   {:<32}   {}", time, escape_controls(object), words);
}

}  // namespace

std::string event_titles(const Style& style) {
  return style.paint(Tone::Strong, in_event_columns("TIME", "OBJECT", "EVENT")) + '\n';
}

std::string event_line(const Json& record, const Style& style) {
  const Phrase phrase = phrase_of(record);
  const bool removal = stands_for(record["eventChangeType"], RecordChange::Remove) && !phrase.on_removal.empty();
  std::string words = absl::StrReplaceAll(std::string(removal ? phrase.on_removal : phrase.words),
                                          {{"%", record["referenceID"].text()}});

  ResourceMap size;
  for (const auto& [resource, amount] : record["resource"]["resources"].members()) {
    size[resource] = amount["value"].integer();
  }
  if (const std::string amounts = describe_resources(size); amounts != "-") words += fmt::format(" ({})", amounts);
  if (const std::string message = record["message"].text(); !message.empty()) words += ": " + message;

  const std::string object = fmt::format("{}/{}", kind_of_object(record), record["objectID"].text());
  return style.paint(phrase.tone, in_event_columns(utc_text(instant_of(record["timestampNano"])), object, words)) +
         '\n';
}

}  // namespace alicorn::cli
