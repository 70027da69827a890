#include "usage/day_format.h"

#include <absl/time/civil_time.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <memory>
#include <utility>

#include "usage/merge.h"
#include "usage/packing.h"

namespace alicorn::usage {
namespace {

namespace json = boost::json;

constexpr absl::CivilDay kFirstDay(1970, 1, 1);

json::object day_json(Date date, const Day& day) {
  json::array missing;
  missing.reserve(day.missing.size());
  for (const auto& [from, to, lacks] : day.missing) {
    missing.emplace_back(json::object{
        {"from", from.time_since_epoch().count()}, {"to", to.time_since_epoch().count()}, {"lacks", name_of(lacks)}});
  }
  json::array rows;
  rows.reserve(day.rows.size());
  for (const auto& [owner, use] : day.rows) {
    rows.emplace_back(json::array{name_json(owner.queue), name_json(owner.namespace_name), name_json(owner.user),
                                  use.latest_created.time_since_epoch().count(), amounts_json(use.pods),
                                  amounts_json(use.placeholders)});
  }
  return {{"day", date_text(date)}, {"missing", std::move(missing)}, {"rows", std::move(rows)}};
}

bool read_row(Json row, Rows& rows) {
  constexpr std::size_t kCells = 6;
  const std::vector<Json> cells = row.item_vector();
  if (cells.size() != kCells || !cells[0].is_text() || !cells[1].is_text() || !cells[2].is_text()) return false;
  auto pods = read_amounts(cells[4]);
  auto placeholders = read_amounts(cells[5]);
  if (!cells[3].is_integer() || !pods || !placeholders) return false;
  Use use = {*std::move(pods), *std::move(placeholders), Instant(Duration(cells[3].integer()))};
  const std::size_t before = rows.size();
  Use& into = rows.try_emplace(rows.end(), {cells[0].string(), cells[1].string(), cells[2].string()})->second;
  if (rows.size() > before) {
    into = std::move(use);
  } else {
    into += use;
  }
  return true;
}

std::optional<Day> read_day(Date date, Json root) {
  if (root["day"].text() != date_text(date) || !root["missing"].is_array() || !root["rows"].is_array()) return {};
  Day day;
  for (const Json span : root["missing"].items()) {
    const auto from = read_time(span["from"]);
    const auto to = read_time(span["to"]);
    if (!from || !to) return std::nullopt;
    const bool has_running_pods = span["lacks"].text() == name_of(Lacks::EndedPods);
    day.missing.push_back({*from, *to, has_running_pods ? Lacks::EndedPods : Lacks::Everything});
  }
  for (const Json row : root["rows"].items()) {
    if (!read_row(row, day.rows)) return std::nullopt;
  }
  return day;
}

// Spans are joined where they are closest, so they only ever overstate what is missing.
void fit_spans(std::vector<MissingSpan>& spans) {
  join_spans(spans);
  while (spans.size() > kMostSpansPerDay) {
    std::size_t closest = 1;
    for (std::size_t i = 2; i < spans.size(); ++i) {
      if (spans[i].from - spans[i - 1].to < spans[closest].from - spans[closest - 1].to) closest = i;
    }
    MissingSpan& earlier = spans[closest - 1];
    earlier = {earlier.from, std::max(earlier.to, spans[closest].to), std::max(earlier.lacks, spans[closest].lacks)};
    spans.erase(spans.begin() + static_cast<std::ptrdiff_t>(closest));
  }
}

}  // namespace

std::string date_text(Date date) { return absl::FormatCivilTime(kFirstDay + date.time_since_epoch().count()); }

std::optional<Date> parse_date(std::string_view text) {
  constexpr absl::CivilDay kLastDay(2199, 12, 31);  // An Instant ends soon after.
  absl::CivilDay day;
  if (!absl::ParseCivilTime(std::string(text), &day) || day < kFirstDay || day > kLastDay) return std::nullopt;
  const Date date = Date(std::chrono::days(day - kFirstDay));
  return date_text(date) == text ? std::optional(date) : std::nullopt;
}

std::string_view name_of(Lacks lacks) { return lacks == Lacks::EndedPods ? "ended-pods" : "everything"; }

Packed fit_and_pack(Date date, Day& day, const NameSet& listed) {
  fit_spans(day.missing);
  for (std::size_t most_bytes = kMostRowBytes;;) {
    merge_to_fit(day.rows, most_bytes, listed);
    std::string packed = gzipped(json::serialize(day_json(date, day)));
    if (packed.size() <= kMostDayBytes || most_bytes == 0)
      return std::make_shared<const std::string>(std::move(packed));
    // The limit does not fall in proportion, since the rows that are merged may be those that compress worst.
    most_bytes = std::min(most_bytes, bytes_of(day.rows));
    most_bytes -= std::min(most_bytes, std::max(packed.size() - kMostDayBytes, most_bytes / 16));
  }
}

std::optional<Day> unpack_day(Date date, std::string_view packed) {
  return read_day(date, unpacked_json(packed).root());
}

std::string pack_head(const Book& book, std::string_view writer) {
  json::object head = day_json(date_of(book.through), book.today);
  head.emplace("since", book.since.time_since_epoch().count());
  head.emplace("through", book.through.time_since_epoch().count());
  head.emplace("writer", name_json(writer));
  return gzipped(json::serialize(head));
}

std::optional<Head> unpack_head(std::string_view packed) {
  const JsonDocument head = unpacked_json(packed);
  const auto since = read_time(head["since"]);
  const auto through = read_time(head["through"]);
  if (!since || !through) return std::nullopt;
  auto today = read_day(date_of(*through), head.root());
  if (!today) return std::nullopt;
  return Head{{.since = *since, .through = *through, .today = *std::move(today)}, head["writer"].string()};
}

}  // namespace alicorn::usage
