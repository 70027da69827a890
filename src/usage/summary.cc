#include "usage/summary.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "usage/day_format.h"
#include "usage/merge.h"

namespace alicorn::usage {
namespace {

// Each day is bounded, but a tenant may invent other names every day.
constexpr std::size_t kMostSummaryBytes = 8UZ << 20;

// Returns the spans of the days that have no record.
std::vector<MissingSpan> visit_days(const Book& book, Period period, const std::function<void(const Day&)>& visit) {
  std::vector<MissingSpan> unknown;
  Instant known_until = period.from;
  const auto take = [&](Date date, const Day& day) {
    unknown.push_back({known_until, date, Lacks::Everything});
    known_until = day_after(date);
    visit(day);
  };
  for (auto day = book.closed.lower_bound(date_of(period.from)); day != book.closed.end(); ++day) {
    if (day->first >= period.to) break;
    if (const auto unpacked = unpack_day(day->first, *day->second)) take(day->first, *unpacked);
  }
  const Date today = date_of(book.through);
  if (today >= date_of(period.from) && today < period.to) take(today, book.today);
  unknown.push_back({known_until, period.to, Lacks::Everything});
  return unknown;
}

}  // namespace

Summary summarize(const Book& book, Period period, std::string UsageOwner::* by, const RowFilter& shows,
                  const NameSet& listed) {
  Summary summary;
  Rows sums;  // By namespace too, so that merging takes detail from the right tenant.
  std::size_t bytes = 0;
  const std::vector<MissingSpan> unknown = visit_days(book, period, [&](const Day& day) {
    for (const auto& [owner, use] : day.rows) {
      if (!shows(owner, use)) continue;
      UsageOwner key = {.namespace_name = owner.namespace_name};
      key.*by = owner.*by;
      const auto [sum, is_new] = sums.try_emplace(std::move(key));
      if (!is_new) bytes -= bytes_of(sum->first, sum->second);
      sum->second += use;
      bytes += bytes_of(sum->first, sum->second);
    }
    summary.missing.insert(summary.missing.end(), day.missing.begin(), day.missing.end());
    if (bytes <= kMostSummaryBytes) return;
    merge_to_fit(sums, kMostSummaryBytes / 2, listed);
    bytes = bytes_of(sums);
  });
  for (const auto& [owner, use] : sums) summary.rows[owner.*by] += use;

  summary.missing.insert(summary.missing.end(), unknown.begin(), unknown.end());
  for (MissingSpan& span : summary.missing) {
    span.from = std::max(span.from, period.from);
    span.to = std::min(span.to, period.to);
  }
  join_spans(summary.missing);
  return summary;
}

NameSet namespaces_in(const Book& book, Period period, const NameSet& among) {
  NameSet names;
  visit_days(book, period, [&](const Day& day) {
    for (const auto& [owner, use] : day.rows) {
      if (among.contains(owner.namespace_name)) names.insert(owner.namespace_name);
    }
  });
  return names;
}

}  // namespace alicorn::usage
