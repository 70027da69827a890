#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "api/browse/answers.h"
#include "model/record_words.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostPreemptions = 50;
// Indexed by RecordLevel.
constexpr auto kLevels = std::to_array<std::string_view>({"detail", "normal", "warning", "error"});

std::string object_name_of(const Record& record) {
  return (record.type == RecordType::Request && !record.pod_name.empty() ? record.pod_name : record.object).string();
}

std::string event_text(const Record& record) {
  if (record.preemption) return record.preemption->why;
  if (record.type == RecordType::Request)
    return absl::StrReplaceAll(record.message.string(), {{record.object.string(), object_name_of(record)}});
  return record.message.empty() ? words_of(record) : words_of(record) + ": " + record.message.string();
}

json::object event_part(RecordId id, const Record& record) {
  Fields fields;
  fields.always("id", id)
      .always("at", rfc3339(record.at))
      .always("level", kLevels.at(std::to_underlying(level_of(record))))
      .always("kind", kind_of_object(record))
      .always("name", object_name_of(record))
      .always("text", event_text(record));
  if (record.resources) fields.unless_empty("resources", *record.resources);
  return fields.take();
}

template <typename Matches>
json::array latest_events(const BrowseRequest& request, const EventLog::Batch& log, RecordId before, std::size_t most,
                          Matches matches) {
  json::array events;
  const std::size_t end = std::min<RecordId>(before - std::min(before, log.lowest), log.records.size());
  for (std::size_t i = end; i-- > 0 && events.size() < most;) {
    const std::optional<Record> record = request.visible(log.records[i]);
    if (record && matches(*record)) events.emplace_back(event_part(log.lowest + i, *record));
  }
  return events;
}

}  // namespace

json::array preemptions_part(const BrowseRequest& request, std::string_view application) {
  return latest_events(
      request, request.sources().events->read_all(), UINT64_MAX, kMostPreemptions, [application](const Record& record) {
        const PreemptionNote* note = record.preemption.get();
        return note != nullptr && (note->victim_application == application || note->for_application == application);
      });
}

json::object list_events(BrowseRequest& request) {
  const std::string_view kind = request.choice("kind", {"pod", "application", "node", "queue", "user", "group"});
  const std::string_view level = request.choice("level", {kLevels[0], kLevels[1], kLevels[2], kLevels[3]});
  const auto least = level.empty() ? 0 : std::ranges::find(kLevels, level) - kLevels.begin();
  const std::string_view name = request.text("name");
  const Search& search = request.search();
  const auto matches = [&](const Record& record) {
    return (kind.empty() || kind_of_object(record) == kind) && (name.empty() || object_name_of(record) == name) &&
           std::cmp_greater_equal(std::to_underlying(level_of(record)), least) &&
           (search.empty() || search.finds({object_name_of(record), event_text(record)}));
  };

  const EventLog::Batch log = request.sources().events->read_all();
  const std::size_t limit = request.limit();
  json::array events =
      latest_events(request, log, request.number("before", UINT64_MAX, 0, UINT64_MAX), limit + 1, matches);
  const bool more = events.size() > limit;
  if (more) events.pop_back();
  return Fields().always("tracking", log.tracking).always("more", more).always("items", std::move(events)).take();
}

}  // namespace alicorn::api::browse
