#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "api/browse/answers.h"
#include "api/event_filter.h"
#include "api/event_json.h"
#include "model/record_words.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostPreemptions = 50;

template <typename AlsoMatches>
json::array latest_events(const BrowseRequest& request, const EventLog::Batch& log, EventFilter filter, RecordId before,
                          std::size_t most, AlsoMatches also_matches) {
  filter.keep_to_latest_owner(log.records, [&](const Record& record) { return request.visible(record); });
  json::array events;
  const std::size_t end = std::min<RecordId>(before - std::min(before, log.lowest), log.records.size());
  for (std::size_t i = end; i-- > 0 && events.size() < most;) {
    const std::optional<Record> record = request.visible(log.records[i]);
    if (!record) continue;
    if (filter.matches(*record) && also_matches(*record)) events.emplace_back(event_json(log.lowest + i, *record));
  }
  return events;
}

}  // namespace

json::array preemptions_part(const BrowseRequest& request, std::string_view application) {
  return latest_events(request, request.sources().events->read_all(), {.application = std::string(application)},
                       UINT64_MAX, kMostPreemptions, [](const Record& record) { return record.preemption != nullptr; });
}

json::object list_events(BrowseRequest& request) {
  const auto filter = EventFilter::of(request.query());
  if (!filter) return request.refuse(http::Status::BadRequest, filter.error());
  const Search& search = request.search();
  const auto is_found = [&search](const Record& record) {
    return search.empty() || search.finds({name_of_object(record), text_of(record)});
  };

  const EventLog::Batch log = request.sources().events->read_all();
  const std::size_t limit = request.limit();
  const RecordId before = request.number("before", UINT64_MAX, 0, UINT64_MAX);
  json::array events = latest_events(request, log, *filter, before, limit + 1, is_found);
  const bool more = events.size() > limit;
  if (more) events.pop_back();
  return Fields()
      .always("tracking", log.tracking)
      .always("instance", request.sources().events->instance())
      .always("lowest", log.lowest)
      .always("more", more)
      .always("items", std::move(events))
      .take();
}

}  // namespace alicorn::api::browse
