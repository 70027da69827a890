#include "model/record_words.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "base/object_key.h"

namespace alicorn {
namespace {

// A % stands for the record's reference.
struct Phrase {
  RecordDetail detail;
  std::string_view words;
  std::string_view on_removal;  // If they differ.
  RecordLevel level = RecordLevel::Normal;
};

constexpr auto kPhrases = std::to_array<Phrase>({
    {RecordDetail::None, "added", "removed"},
    {RecordDetail::RequestCancelled, "no longer asks for pod %", "", RecordLevel::Detail},
    {RecordDetail::RequestTimedOut, "pod % timed out while it waited", "", RecordLevel::Warning},
    {RecordDetail::ApplicationAllocation, "pod % placed"},
    {RecordDetail::ApplicationRequest, "asks for pod %", "", RecordLevel::Detail},
    {RecordDetail::ApplicationRejected, "rejected", "", RecordLevel::Error},
    {RecordDetail::ApplicationNew, "submitted"},
    {RecordDetail::ApplicationAccepted, "accepted"},
    {RecordDetail::ApplicationRunning, "running"},
    {RecordDetail::ApplicationCompleting, "completing"},
    {RecordDetail::ApplicationCompleted, "completed"},
    {RecordDetail::ApplicationFailing, "failing", "", RecordLevel::Error},
    {RecordDetail::ApplicationFailed, "failed", "", RecordLevel::Error},
    {RecordDetail::ApplicationResuming, "resuming without its gang", "", RecordLevel::Warning},
    {RecordDetail::HeldByQueue, "held by its queue's limit on applications", "", RecordLevel::Warning},
    {RecordDetail::FreedByQueue, "no longer held by its queue's limit on applications"},
    {RecordDetail::HeldByLimit, "held by its user's or group's limit on applications", "", RecordLevel::Warning},
    {RecordDetail::FreedByLimit, "no longer held by its user's or group's limit on applications"},
    {RecordDetail::NodeDecommissioned, "removed"},
    {RecordDetail::NodeSchedulable, "changed"},
    {RecordDetail::NodeAllocation, "took pod %", "released pod %", RecordLevel::Detail},
    {RecordDetail::NodeCapacity, "capacity changed"},
    {RecordDetail::NodeReservation, "reserved for pod %", "no longer reserved for pod %"},
    {RecordDetail::QueueDynamic, "created by a placement rule", "removed"},
    {RecordDetail::QueueType, "changed"},
    {RecordDetail::QueueMax, "maximum changed"},
    {RecordDetail::QueueGuaranteed, "guarantee changed"},
    {RecordDetail::QueueApplication, "application % joined", "application % left", RecordLevel::Detail},
    {RecordDetail::QueuePreemption, "preempts down to its maximum", "", RecordLevel::Warning},
    {RecordDetail::AllocationCancelled, "pod % ended"},
    {RecordDetail::AllocationPreempted, "pod % preempted", "", RecordLevel::Warning},
    {RecordDetail::AllocationTimedOut, "placeholder % released unused", "", RecordLevel::Warning},
    {RecordDetail::AllocationReplaced, "placeholder % replaced by a member"},
    {RecordDetail::AllocationNodeRemoved, "pod % lost its node", "", RecordLevel::Warning},
    {RecordDetail::UserLimit, "limit set in %", "limit cleared in %"},
    {RecordDetail::GroupLimit, "limit set in %", "limit cleared in %"},
    {RecordDetail::GroupLink, "charged for application %", "no longer charged for application %", RecordLevel::Detail},
    {RecordDetail::UserUsage, "uses more in %", "uses less in %", RecordLevel::Detail},
    {RecordDetail::GroupUsage, "uses more in %", "uses less in %", RecordLevel::Detail},
});

Phrase phrase_of(const Record& record) {
  if (record.type == RecordType::Request) {
    return {RecordDetail::None, "of application %", "", record.preemption ? RecordLevel::Warning : RecordLevel::Normal};
  }
  // YuniKorn calls an application completed however its pods ended. The message says how, unless they succeeded.
  if (record.detail == RecordDetail::ApplicationCompleted && !record.readable_message.empty())
    return {record.detail, "ended", "", RecordLevel::Warning};
  const auto* found = std::ranges::find(kPhrases, record.detail, &Phrase::detail);
  return found != kPhrases.end() ? *found : Phrase{RecordDetail::None, "changed"};
}

}  // namespace

RecordLevel level_of(const Record& record) { return phrase_of(record).level; }

std::string_view kind_of_object(const Record& record) {
  switch (record.type) {
    case RecordType::Request: return "pod";
    case RecordType::Application: return "application";
    case RecordType::Node: return "node";
    case RecordType::Queue: return "queue";
    case RecordType::UserOrGroup:
      return record.detail == RecordDetail::UserLimit || record.detail == RecordDetail::UserUsage ? "user" : "group";
  }
  return "object";
}

std::string_view name_of_object(const Record& record) {
  return (record.type == RecordType::Request && !record.pod_name.empty() ? record.pod_name : record.object).view();
}

std::string_view namespace_of(const Record& record) {
  const std::string_view pod = record.pod_name.view();
  return pod.empty() ? record.namespace_name.view() : namespace_in(pod);
}

std::string text_of(const Record& record) {
  if (record.preemption) return record.preemption->why;
  const std::string message = (record.readable_message.empty() ? record.message : record.readable_message).string();
  if (record.type == RecordType::Request)
    return absl::StrReplaceAll(message, {{record.object.string(), std::string(name_of_object(record))}});
  return message.empty() ? words_of(record) : words_of(record) + ": " + message;
}

std::string words_of(const Record& record) {
  const Phrase phrase = phrase_of(record);
  const bool removal = record.change == RecordChange::Remove && !phrase.on_removal.empty();
  const bool refers_to_pod = !record.pod_name.empty() && record.type != RecordType::Request;
  return absl::StrReplaceAll(std::string(removal ? phrase.on_removal : phrase.words),
                             {{"%", (refers_to_pod ? record.pod_name : record.reference).string()}});
}

}  // namespace alicorn
