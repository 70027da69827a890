#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "cli/table.h"
#include "json/json.h"

// What the reports have in common. Each turns replies into text, and does no I/O.
namespace alicorn::cli {

enum class Tone : std::uint8_t { Plain, Strong, Warning, Bad };

struct Style {
  bool colour = false;
  Instant now;

  // Colours the text, and escapes its control characters.
  std::string paint(Tone tone, std::string_view text) const;
  // "5m ago", "in 30s".
  std::string relative(Instant time) const;
};

struct TonedRow {
  Row cells;
  Tone tone = Tone::Plain;
};

std::string toned_table(const std::vector<Column>& columns, std::vector<TonedRow> rows, const Style& style);

// "[#####-----]  50%". The bar is full only at the limit, and empty only at zero.
std::string usage_bar(double fraction);

// Reads Unix nanoseconds or RFC 3339. Any other value gives the start of 1970.
Instant instant_of(Json time);
// "2026-03-01T09:30:00Z"
std::string utc_text(Instant time);
// "45s", "3m20s", "5h10m", "12d3h".
std::string brief_duration(Duration duration);

// "a, b, c, d, e and 7 more"
std::string first_few(const std::vector<std::string>& names);
std::string or_dash(const std::string& text);

}  // namespace alicorn::cli
