#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "cli/client/commands.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/client/workloads.h"
#include "cli/reports/events.h"
#include "cli/reports/json_text.h"
#include "json/to_value.h"
#include "kube/line_splitter.h"

namespace alicorn::cli {
namespace {

constexpr const char* kVisibleEventsPath = "/api/v1/visible/events";
constexpr const char* kEventBatchPath = "/ws/v1/events/batch";
constexpr std::size_t kLongestEventLine = std::size_t{1} << 20U;

class EventPrinter {
 public:
  EventPrinter(const ClientOptions& options, Terminal& out) : json_(options.wants_json()), out_(out) {}

  void begin() {
    if (!begun_ && !json_) out_.write(event_titles(style_));
    begun_ = true;
  }
  void print(Json record) {
    begin();
    const auto line_of = record["text"] ? event_line : record_line;
    out_.write(json_ ? json_on_one_line(to_value(record)) : line_of(record, style_));
  }
  bool begun() const { return begun_; }
  bool is_open() const { return out_.is_open(); }

 private:
  bool json_;
  Terminal& out_;
  Style style_ = Terminal::style();
  bool begun_ = false;
};

OrError<void> print_latest_events(const Scheduler& scheduler, std::int64_t count, EventPrinter& printer) {
  const auto bounds = scheduler.get(kEventBatchPath, {{"count", "1"}});
  if (!bounds) return std::unexpected(bounds.error());
  const std::int64_t end = (*bounds)["HighestID"].integer() + 1;
  std::int64_t next = std::max((*bounds)["LowestID"].integer(), end - count);
  while (next < end && printer.is_open()) {
    const auto batch =
        scheduler.get(kEventBatchPath, {{"start", std::to_string(next)}, {"count", std::to_string(end - next)}});
    if (!batch) return std::unexpected(batch.error());
    const std::vector<Json> records = (*batch)["EventRecords"].item_vector();
    for (const Json record : records) printer.print(record);
    const std::int64_t lowest = (*batch)["LowestID"].integer();  // The oldest events may have been dropped meanwhile.
    if (records.empty() && lowest <= next) break;
    next = std::max(next + std::ssize(records), lowest);
  }
  if (!printer.begun()) fmt::print(stderr, "No events found.\n");
  return {};
}

OrError<void> follow_events(const Scheduler& scheduler, std::int64_t past, EventPrinter& printer) {
  kube::LineSplitter lines;
  std::string end_reason = "the scheduler stopped, the connection broke, or this reader fell behind";
  const auto read = [&](std::string_view piece) {
    lines.append(piece);
    printer.begin();
    while (const auto line = lines.next()) {
      const JsonDocument value(*line);
      if (value["type"]) printer.print(value.root());
      if (value["status_code"]) end_reason = value["message"].string();
    }
    return printer.is_open() && lines.unread_bytes() < kLongestEventLine;
  };
  const auto ended = scheduler.stream("/ws/v1/events/stream", {{"count", std::to_string(past)}}, read);
  if (!ended) return std::unexpected(ended.error());
  if (!printer.is_open()) return {};
  return std::unexpected(fmt::format("The stream of events ended: {}. Run the command again.", end_reason));
}

kube::Query filters_of(const ClientOptions& options) {
  const std::set<std::string> types(options.event_types.begin(), options.event_types.end());
  kube::Query filters = {{"application", options.application},
                         {"namespace", options.namespace_name},
                         {"pod", options.pod},
                         {"queue", options.queue},
                         {"node", options.node},
                         {"kind", options.event_kind},
                         {"name", options.event_object},
                         {"level", options.event_level},
                         {"type", types.size() == 1 ? absl::AsciiStrToLower(*types.begin()) : ""}};
  std::erase_if(filters, [](const auto& filter) { return filter.second.empty(); });
  return filters;
}

OrError<JsonDocument> get_visible_events(const Scheduler& scheduler, const ClientOptions& options, const char* key,
                                         std::int64_t value) {
  kube::Query query = filters_of(options);
  query.insert(query.end(), {{"form", options.wants_json() ? "yunikorn" : "readable"}, {key, std::to_string(value)}});
  return scheduler.get(kVisibleEventsPath, query);
}

// This follows events by polling, so that each answer reflects the caller's current rights.
OrError<void> print_visible_events(const Scheduler& scheduler, const ClientOptions& options, JsonDocument batch,
                                   EventPrinter& printer) {
  constexpr std::chrono::milliseconds kPause(500);
  if (options.follow) printer.begin();
  for (;;) {
    for (const Json record : batch["records"].items()) printer.print(record);
    if (!options.follow || !printer.is_open()) break;
    std::this_thread::sleep_for(kPause);
    const auto later = get_visible_events(scheduler, options, "start", batch["next"].integer());
    if (!later) return std::unexpected("The stream of events ended. " + later.error());
    if ((*later)["instance"].text() != batch["instance"].text() ||
        (*later)["lowest"].integer() > batch["next"].integer()) {
      return std::unexpected(
          "The stream of events ended: the leader changed, or this reader fell behind. Run the command again.");
    }
    batch = *later;
  }
  if (!printer.begun()) fmt::print(stderr, "No events found.\n");
  return {};
}

}  // namespace

OrError<void> narrow_events_to(std::string_view object, ClientOptions& options) {
  const std::string kind = absl::AsciiStrToLower(std::string(object.substr(0, object.find('/'))));
  const std::string name(object.contains('/') ? object.substr(object.find('/') + 1) : "");
  const auto is = [&](std::string_view singular, std::string_view short_name = "") {
    return !name.empty() && is_spelling_of(kind, singular, short_name);
  };
  if (is("pod", "po")) {
    options.pod = name;
  } else if (is("application") || is("app")) {
    options.application = name;
  } else if (is("node", "no")) {
    options.node = name;
  } else if (is("queue")) {
    options.queue = name;
  } else if (is("user") || is("group")) {
    options.event_kind = is("user") ? "user" : "group";
    options.event_object = name;
  } else {
    return std::unexpected("give pod/NAME, app/ID, node/NAME, queue/PATH, user/NAME or group/NAME");
  }
  return {};
}

OrError<void> show_events(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  EventPrinter printer(options, out);
  const auto latest = get_visible_events(*scheduler, options, "count", options.tail);
  const bool is_filtered = !filters_of(options).empty();
  if (latest && is_filtered && !(*latest)["form"]) {
    return std::unexpected("This scheduler cannot filter events. Upgrade it, or leave out the filters.");
  }
  if (latest) return print_visible_events(*scheduler, options, *latest, printer);
  const auto served = scheduler->get_if_served(kVisibleEventsPath, {{"count", "1"}});
  if (is_filtered || !served || served->root()) return std::unexpected(latest.error());
  // YuniKorn has only its own routes.
  return (options.follow ? follow_events : print_latest_events)(*scheduler, options.tail, printer);
}

}  // namespace alicorn::cli
