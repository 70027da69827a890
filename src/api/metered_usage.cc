#include "api/metered_usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <expected>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "api/json_stream.h"
#include "api/query.h"
#include "usage/day_format.h"
#include "usage/hours.h"
#include "usage/summary.h"

namespace alicorn::api {
namespace {

// No queue, namespace or resource can have this name.
constexpr std::string_view kMergedName = "(other)";

struct UsageQuery {
  std::string by;
  std::string UsageOwner::* field = nullptr;
  usage::Period period;
  bool as_csv = false;
};

std::expected<std::optional<Instant>, std::string> midnight_of(const http::Call& call, std::string_view parameter) {
  const std::string* text = find_value(call.query, parameter);
  if (text == nullptr || text->empty()) return std::nullopt;
  if (const auto date = usage::parse_date(*text)) return *date;
  return std::unexpected(
      fmt::format("{} \"{}\" is not a date: write a day in UTC as YYYY-MM-DD, such as 2026-11-01", parameter, *text));
}

std::expected<usage::Period, std::string> period_of(const http::Call& call, const usage::Book& book) {
  const auto from = midnight_of(call, "from");
  if (!from) return std::unexpected(from.error());
  const auto to = midnight_of(call, "to");
  if (!to) return std::unexpected(to.error());
  const auto text = [](Instant time) { return usage::date_text(usage::date_of(time)); };
  if (*from && *to && **from >= **to) {
    return std::unexpected(
        fmt::format("to {} is not after from {}: the period ends where that day begins, so for one day use to {}",
                    text(**to), text(**from), text(**from + std::chrono::days(1))));
  }
  if (*from && **from > book.through) {
    return std::unexpected(fmt::format("from {} is in the future: use {}, which is today in UTC, or an earlier day",
                                       text(**from), text(book.through)));
  }
  const Instant end = std::min(to->value_or(kNever), book.through);
  // A period that ends before all records still covers a day, so that it is named as missing.
  const bool is_before_records = *to && **to <= book.since;
  return usage::Period{from->value_or(is_before_records ? end - std::chrono::days(1) : book.since), end};
}

std::expected<UsageQuery, std::string> usage_query_of(const http::Call& call, const usage::Book& book) {
  const std::string* asked = find_value(call.query, "by");
  UsageQuery query = {.by = asked == nullptr || asked->empty() ? "queue" : lower_case(*asked)};
  if (query.by == "queue") query.field = &UsageOwner::queue;
  if (query.by == "namespace") query.field = &UsageOwner::namespace_name;
  if (query.by == "user") query.field = &UsageOwner::user;
  if (query.field == nullptr) {
    return std::unexpected(fmt::format("Unknown by \"{}\": use queue, namespace or user", query.by));
  }
  const std::string* format = find_value(call.query, "format");
  query.as_csv = format != nullptr && *format == "csv";
  if (format != nullptr && !format->empty() && *format != "json" && !query.as_csv) {
    return std::unexpected(fmt::format("Unknown format \"{}\": use json or csv", *format));
  }
  const auto period = period_of(call, book);
  if (!period) return std::unexpected(period.error());
  query.period = *period;
  return query;
}

std::string_view shown_name(std::string_view name) { return name.empty() ? kMergedName : name; }

json::object seconds_json(const SortedMap<double>& seconds) {
  json::object object(seconds.size());
  for (const auto& [resource, amount] : seconds) object.emplace(shown_name(resource), amount);
  return object;
}

json::object usage_row_json(const std::pair<const std::string, usage::Use>& row, bool is_absent_queue) {
  return Fields()
      .always("name", shown_name(row.first))
      .unless_empty("queueIsAbsent", is_absent_queue)
      .always("resourceSeconds", seconds_json(row.second.pods))
      .always("placeholderSeconds", seconds_json(row.second.placeholders))
      .take();
}

json::object span_json(const usage::MissingSpan& span) {
  return Fields()
      .always("from", rfc3339(span.from))
      .always("to", rfc3339(span.to))
      .always("lacks", usage::name_of(span.lacks))
      .take();
}

std::string_view store_state_name(usage::StoreState state) {
  switch (state) {
    case usage::StoreState::None: return "none";
    case usage::StoreState::Loading: return "loading";
    case usage::StoreState::Working: return "working";
    case usage::StoreState::Failing: return "failing";
    case usage::StoreState::Forbidden: return "forbidden";
    case usage::StoreState::Newer: return "newer";
  }
  std::unreachable();
}

// A share is one of a queue's totals, which every tenant may see.
json::array shares_json(const ClusterView& view) {
  json::array shares;
  for (const QueueRow& queue : view.queues) {
    if (!queue.decayed_share) continue;
    const Duration half_life = view.queues[*queue.parent].properties.half_life;
    shares.emplace_back(Fields()
                            .always("queue", queue.path)
                            .always("share", *queue.decayed_share)
                            .always("halfLifeSeconds", std::chrono::ceil<std::chrono::seconds>(half_life).count())
                            .take());
  }
  return shares;
}

// What the reply takes from a view, which is not held while the API server is asked.
struct SchedulerState {
  Instant started;
  json::array shares;
  std::set<std::string> queues;
};

http::Response csv_response(const json::object& reply) {
  std::string text;
  append_json(reply, text);
  return {.headers = {{"Content-Type", "text/csv; charset=utf-8"}, {"X-Content-Type-Options", "nosniff"}},
          .body = usage::usage_csv(text)};
}

http::Response usage_response(const usage::Reading& reading, const UsageQuery& query, const SchedulerState& state,
                              const VisibleNamespaces& visible) {
  const auto shows = [&](const UsageOwner& owner, const usage::Use& use) {
    return visible.show(owner.namespace_name, use.latest_created);
  };
  const usage::Summary summary = usage::summarize(reading.book, query.period, query.field, shows, reading.listed);
  const auto row_json = [&](const auto& row) {
    return usage_row_json(row, query.by == "queue" && !state.queues.contains(row.first));
  };
  json::object reply = Fields()
                           .always("by", query.by)
                           .always("from", rfc3339(query.period.from))
                           .always("to", rfc3339(query.period.to))
                           .always("started", rfc3339(state.started))
                           .always("store", store_state_name(reading.store.state))
                           .unless_empty("storedThrough", part_if_set(reading.store.stored_through, rfc3339))
                           .always("missing", each_part(summary.missing, span_json))
                           .always("rows", each_part(summary.rows, row_json))
                           .unless_empty("shares", state.shares)
                           .take();
  return query.as_csv ? csv_response(reply) : json_response(json::value(std::move(reply)));
}

}  // namespace

http::Response get_metered_usage(const EngineAccess& engine, http::Workers& thread, const http::Call& call,
                                 const Viewer& viewer) {
  SchedulerState state;
  {
    const ViewPtr view = engine.view(ViewScope::Queues);
    if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
    state = {.started = view->started, .shares = shares_json(*view)};
    for (const QueueRow& queue : view->queues) state.queues.insert(queue.path);
  }
  const usage::Reading reading = engine.usage();
  const auto query = usage_query_of(call, reading.book);
  if (!query) return error_response(http::Status::BadRequest, query.error());
  // Each namespace costs an access review, and most of a year's may be gone.
  const auto visible = viewer.visible_among([&] {
    return thread.run([&] { return usage::namespaces_in(reading.book, query->period, reading.namespaces); });
  });
  if (!visible) return visible.error();
  return thread.run([&] { return usage_response(reading, *query, state, *visible); });
}

}  // namespace alicorn::api
