#include "cli/reports/style.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <utility>

#include "base/escape_controls.h"

namespace alicorn::cli {
namespace {

std::string_view escape_sequence_of(Tone tone) {
  switch (tone) {
    case Tone::Strong: return "\x1b[1m";
    case Tone::Warning: return "\x1b[33m";
    case Tone::Bad: return "\x1b[31m";
    case Tone::Plain: break;
  }
  return "";
}

}  // namespace

std::string Style::paint(Tone tone, std::string_view text) const {
  if (!colour || tone == Tone::Plain) return escape_controls(text);
  return fmt::format("{}{}\x1b[0m", escape_sequence_of(tone), escape_controls(text));
}

std::string Style::relative(Instant time) const {
  return time > now ? "in " + brief_duration(time - now) : brief_duration(now - time) + " ago";
}

std::string toned_table(const std::vector<Column>& columns, std::vector<TonedRow> rows, const Style& style) {
  std::vector<Row> cells;
  cells.reserve(rows.size());
  for (TonedRow& row : rows) cells.push_back(std::move(row.cells));
  const std::string plain = format_table(columns, std::move(cells));

  std::string table;
  std::string_view rest = plain;
  for (std::size_t line = 0; line <= rows.size(); ++line) {
    const std::size_t end = rest.find('\n');
    table += style.paint(line == 0 ? Tone::Strong : rows[line - 1].tone, rest.substr(0, end)) + '\n';
    rest.remove_prefix(end + 1);
  }
  return table;
}

std::string usage_bar(double fraction) {
  constexpr long kCells = 10;
  long filled = fraction <= 0 ? 0 : kCells;
  if (fraction > 0 && fraction < 1) filled = std::clamp(std::lround(fraction * kCells), 1L, kCells - 1);
  double percent = std::round(std::max(fraction, 0.0) * 100);
  if (fraction < 1) percent = std::min(percent, 99.0);
  return fmt::format("[{}{}] {:3.0f}%", std::string(filled, '#'), std::string(kCells - filled, '-'), percent);
}

Instant instant_of(Json time) {
  absl::Time parsed;
  if (absl::ParseTime(absl::RFC3339_full, time.string(), &parsed, nullptr)) {
    return Instant(Duration(absl::ToUnixNanos(parsed)));
  }
  return Instant(Duration(time.integer()));
}

std::string utc_text(Instant time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixNanos(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

std::string brief_duration(Duration duration) {
  const std::int64_t seconds = std::max<std::int64_t>(std::chrono::floor<std::chrono::seconds>(duration).count(), 0);
  const auto two_units = [](std::int64_t large, char large_unit, std::int64_t small, char small_unit) {
    return small == 0 ? fmt::format("{}{}", large, large_unit)
                      : fmt::format("{}{}{}{}", large, large_unit, small, small_unit);
  };
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return two_units(seconds / 60, 'm', seconds % 60, 's');
  if (seconds < 86400) return two_units(seconds / 3600, 'h', seconds / 60 % 60, 'm');
  return two_units(seconds / 86400, 'd', seconds / 3600 % 24, 'h');
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kShown); ++i) text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > kShown ? fmt::format("{} and {} more", text, names.size() - kShown) : text;
}

std::string or_dash(const std::string& text) { return text.empty() ? "-" : text; }

}  // namespace alicorn::cli
