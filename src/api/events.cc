#include "api/events.h"

#include <fmt/core.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "api/json_stream.h"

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
      .unless_empty("objectID", record.object)
      .unless_empty("message", record.message)
      .unless_empty("timestampNano", record.at)
      .unless_empty("eventChangeType", static_cast<int>(record.change))
      .unless_empty("eventChangeDetail", static_cast<int>(record.detail))
      .unless_empty("referenceID", record.reference)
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
  const std::string* text = call.query.find(parameter.key);
  if (text == nullptr || text->empty()) return parameter.if_absent;
  std::uint64_t number = 0;
  const char* end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, number);
  if (error == std::errc() && stop == end && number >= parameter.least) return number;
  return std::unexpected(error_response(
      http::Status::BadRequest, fmt::format("Invalid {} \"{}\": give a whole number from {} up, or leave it out",
                                            parameter.key, *text, parameter.least)));
}

}  // namespace

http::Response get_event_batch(const EventLog& log, const http::Call& call) {
  const auto start = read_number(call, {.key = "start", .least = 0, .if_absent = 0});
  if (!start) return start.error();
  const auto count =
      read_number(call, {.key = "count", .least = 1, .if_absent = std::numeric_limits<std::uint64_t>::max()});
  if (!count) return count.error();

  EventLog::Batch batch = log.read(*start, *count);
  if (!batch.tracking) return error_response(http::Status::InternalError, "Event tracking is disabled");
  return json_response(stream_members({{"InstanceUUID", stream_value(to_json(log.instance()))},
                                       {"LowestID", stream_value(batch.lowest)},
                                       {"HighestID", stream_value(batch.highest)},
                                       {"EventRecords", records_stream(std::move(batch.records))}}));
}

}  // namespace alicorn::api
