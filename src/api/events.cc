#include "api/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "api/event_filter.h"
#include "api/event_json.h"
#include "api/json_stream.h"
#include "api/permissions/visible_records.h"

namespace alicorn::api {
namespace {

json::object record_resources(const Record& record) {
  if (!record.resources) return {};
  Fields amounts;
  for (const auto& [name, amount] : *record.resources)
    amounts.always(name, Fields().unless_empty("value", amount).take());
  return Fields().unless_empty("resources", amounts.take()).take();
}

json::object record_json(const Record& record) {
  return Fields()
      .always("type", static_cast<int>(record.type))
      .unless_empty("objectID", record.object.view())
      .unless_empty("message", record.message.view())
      .unless_empty("timestampNano", record.at)
      .unless_empty("eventChangeType", static_cast<int>(record.change))
      .unless_empty("eventChangeDetail", static_cast<int>(record.detail))
      .unless_empty("referenceID", record.reference.view())
      .always("resource", record_resources(record))
      .take();
}

JsonStream records_stream(EventLog::Records records) {
  const std::size_t size = records.size();
  if (size == 0) return stream_value(nullptr);
  return stream_list(size,
                     [records = std::move(records)](std::size_t i) { return stream_value(record_json(records[i])); });
}

struct NumberParameter {
  std::string_view key;
  std::uint64_t least;
  std::uint64_t if_absent;
};

std::expected<std::uint64_t, http::Response> read_number(const http::Call& call, const NumberParameter& parameter) {
  const std::string* text = find_value(call.query, parameter.key);
  if (text == nullptr || text->empty()) return parameter.if_absent;
  std::uint64_t number = 0;
  const char* end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, number);
  if (error == std::errc() && stop == end && number >= parameter.least) return number;
  return std::unexpected(error_response(
      http::Status::BadRequest, fmt::format("Invalid {} \"{}\": give a whole number from {} up, or leave it out",
                                            parameter.key, *text, parameter.least)));
}

http::Response tracking_is_off() { return error_response(http::Status::InternalError, "Event tracking is disabled"); }

void append_json_line(const json::value& value, std::string& out) {
  append_json(value, out);
  out += '\n';
}

bool append_new_records(EventLog& log, EventLog::Subscriber& subscriber, std::string& out) {
  const std::optional<EventLog::Records> records = log.advance(subscriber);
  if (!records) {
    append_json_line(error_json(http::Status::Ok, "Event stream was closed by the producer"), out);
    return false;
  }
  for (std::size_t i = 0; i < records->size(); ++i) append_json_line(record_json((*records)[i]), out);
  return true;
}

struct EventSelection {
  EventFilter filter;
  std::uint64_t count = 0;
};

// Returns the positions of the latest visible records that are selected, oldest first.
std::vector<std::size_t> visible_positions(const EventLog::Records& records, const EventSelection& selection,
                                           const Viewer& viewer, const VisibleNamespaces& namespaces) {
  std::vector<std::size_t> positions;
  for (std::size_t i = records.size(); i-- > 0 && positions.size() < selection.count;) {
    const std::optional<Record> record = visible_form(records[i], viewer, namespaces);
    if (!record) continue;
    if (selection.filter.matches(*record)) positions.push_back(i);
  }
  std::ranges::reverse(positions);
  return positions;
}

std::expected<std::string, http::Response> read_form(const http::Call& call) {
  const std::string* form = find_value(call.query, "form");
  if (form == nullptr || form->empty()) return "yunikorn";
  if (*form == "yunikorn" || *form == "readable") return *form;
  return std::unexpected(
      error_response(http::Status::BadRequest, fmt::format("Unknown form \"{}\": use yunikorn or readable.", *form)));
}

}  // namespace

http::Response get_event_batch(const EventLog& log, const http::Call& call) {
  const auto start = read_number(call, {.key = "start", .least = 0, .if_absent = 0});
  if (!start) return start.error();
  const auto count =
      read_number(call, {.key = "count", .least = 1, .if_absent = std::numeric_limits<std::uint64_t>::max()});
  if (!count) return count.error();

  EventLog::Batch batch = log.read(*start, *count);
  if (!batch.tracking) return tracking_is_off();
  return json_response(stream_members({{"InstanceUUID", stream_value(to_json(log.instance()))},
                                       {"LowestID", stream_value(batch.lowest)},
                                       {"HighestID", stream_value(batch.highest)},
                                       {"EventRecords", records_stream(std::move(batch.records))}}));
}

http::Response get_event_stream(EventLog& log, const http::Call& call) {
  const auto past = read_number(call, {.key = "count", .least = 0, .if_absent = 0});
  if (!past) return past.error();
  const auto admitted = log.subscribe(call.request.peer, std::chrono::system_clock::now(), *past);
  if (!admitted) {
    if (admitted.error() == EventLog::Refusal::NotTracking) return tracking_is_off();
    return error_response(http::Status::Unavailable, "Too many streaming connections");
  }
  const std::shared_ptr<EventLog::Subscriber>& subscriber = *admitted;
  http::Response response = {
      .headers = {{"Content-Type", kJsonContentType}},
      .rest = [&log, subscriber](std::string& out) { return append_new_records(log, *subscriber, out); },
      .when_ready = [&log, subscriber](std::function<void()> wake) { log.await(*subscriber, std::move(wake)); }};
  append_json_line(Fields().always("InstanceUUID", log.instance()).take(), response.body);
  return response;
}

http::Response get_visible_events(const EventLog& log, const http::Call& call, const Viewer& viewer) {
  constexpr std::uint64_t kAll = std::numeric_limits<std::uint64_t>::max();
  const auto start = read_number(call, {.key = "start", .least = 0, .if_absent = 0});
  if (!start) return start.error();
  const auto count = read_number(call, {.key = "count", .least = 0, .if_absent = kAll});
  if (!count) return count.error();
  const auto form = read_form(call);
  if (!form) return form.error();
  const auto filter = EventFilter::of(call.query);
  if (!filter) return error_response(http::Status::BadRequest, filter.error());

  const EventLog::Batch batch = log.read_from(*start);
  if (!batch.tracking) return tracking_is_off();
  const Viewer::Namespaces visible = viewer.visible_among([&] { return namespaces_in(batch.records); });
  if (!visible) return visible.error();
  EventSelection selection = {*filter, *count};
  // A reader who follows an ID also gets the next application that takes it.
  if (!call.query.contains("start")) {
    selection.filter.keep_to_latest_owner(batch.records,
                                          [&](const Record& record) { return visible_form(record, viewer, *visible); });
  }
  const RecordId first = std::max(*start, batch.lowest);
  JsonStream records = stream_each(
      visible_positions(batch.records, selection, viewer, *visible),
      [records = batch.records, viewer, namespaces = *visible, first, readable = *form == "readable"](std::size_t i) {
        const Record record = visible_form(records[i], viewer, namespaces).value();
        return stream_value(readable ? event_json(first + i, record) : record_json(record));
      });
  return json_response(stream_members({{"instance", stream_value(to_json(log.instance()))},
                                       {"lowest", stream_value(batch.lowest)},
                                       {"next", stream_value(first + batch.records.size())},
                                       {"form", stream_value(to_json(*form))},
                                       {"records", std::move(records)}}));
}

json::array open_streams_json(const EventLog& log) {
  json::array streams;
  for (const auto& [peer, opened] : log.subscribers()) {
    streams.emplace_back(Fields().always("Name", peer).always("CreatedAt", rfc3339(opened)).take());
  }
  return streams;
}

}  // namespace alicorn::api
