#include "cli/reports/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/amounts.h"
#include "base/escape_controls.h"
#include "model/record_words.h"

namespace alicorn::cli {
namespace {

// A number that is out of range reads as one that has no meaning.
template <typename Enum>
Enum enum_of(Json number) {
  using Number = std::underlying_type_t<Enum>;
  return static_cast<Enum>(std::in_range<Number>(number.integer()) ? number.integer()
                                                                   : std::numeric_limits<Number>::max());
}

Tone tone_of(RecordLevel level) {
  if (level == RecordLevel::Error) return Tone::Bad;
  return level == RecordLevel::Warning ? Tone::Warning : Tone::Plain;
}

std::string in_event_columns(std::string_view time, std::string_view object, std::string_view words) {
  return fmt::format("{:<20}   {:<32}   {}", time, escape_controls(object), words);
}

std::string object_cell(std::string_view kind, std::string_view name) {
  return fmt::format("{}/{}", kind == "application" ? "app" : kind, name);
}

std::string amounts_in_brackets(const ResourceMap& size) {
  const std::string amounts = describe_resources(size);
  return amounts == "-" ? "" : fmt::format(" ({})", amounts);
}

}  // namespace

std::string event_titles(const Style& style) {
  return style.paint(Tone::Strong, in_event_columns("TIME", "OBJECT", "EVENT")) + '\n';
}

std::string event_line(Json event, const Style& style) {
  const auto level =
      static_cast<RecordLevel>(std::ranges::find(kLevelNames, event["level"].text()) - kLevelNames.begin());
  // A remark on a pod has the amounts that matter to it in its text.
  const bool is_remark = event["kind"].text() == "pod";
  const std::string words =
      event["text"].string() + (is_remark ? "" : amounts_in_brackets(event["resources"].integer_map()));
  return style.paint(tone_of(level), in_event_columns(utc_text(instant_of(event["at"])),
                                                      object_cell(event["kind"].text(), event["name"].text()), words)) +
         '\n';
}

std::string record_line(Json record, const Style& style) {
  const Record read = {.type = enum_of<RecordType>(record["type"]),
                       .change = enum_of<RecordChange>(record["eventChangeType"]),
                       .detail = enum_of<RecordDetail>(record["eventChangeDetail"]),
                       .reference = record["referenceID"].string()};
  std::string words = words_of(read);

  ResourceMap size;
  for (const auto [resource, amount] : record["resource"]["resources"].fields()) {
    size[std::string(resource)] = amount["value"].integer();
  }
  words += amounts_in_brackets(size);
  if (const std::string message = record["message"].string(); !message.empty()) words += ": " + message;

  const std::string object = object_cell(kind_of_object(read), record["objectID"].text());
  return style.paint(tone_of(level_of(read)),
                     in_event_columns(utc_text(instant_of(record["timestampNano"])), object, words)) +
         '\n';
}

}  // namespace alicorn::cli
