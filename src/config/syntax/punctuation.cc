#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include "config/spelling.h"
#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

bool is_quote(char c) { return c == '"' || c == '\''; }

// `entry` is masked, and runs from `start` to the next comma or bracket.
void suggest_colon_in(const SourceLine& line, std::size_t start, std::string_view entry, Candidates& candidates) {
  if (entry.empty() || std::string_view("&*!").contains(entry.front()) || entry.contains(": ") || entry.ends_with(':'))
    return;
  const bool quoted = is_quote(entry.front());
  const std::size_t length =
      std::min(quoted ? entry.find(entry.front(), 1) + 1 : entry.find_first_of(" \t:="), entry.size());
  if (length == 0) return;
  const std::size_t end = start + length;
  const std::string key = in_quotes(line.text.substr(start + (quoted ? 1 : 0), length - (quoted ? 2 : 0)));
  const std::string_view rest = std::string_view(line.masked).substr(end);
  if (rest.starts_with(':')) {
    if (!quoted) candidates.add(line, end + 1, " ", fmt::format("A space is missing after the colon of {}.", key));
  } else if (trimmed(entry.substr(length)).starts_with('=')) {
    const std::size_t removed = std::min(rest.find_first_not_of(" ="), rest.size());
    candidates.add(line, end, ": ", fmt::format("{} is followed by = in place of a colon.", key), removed);
  } else if (rest.empty() || !std::string_view(",]}").contains(rest.front())) {
    candidates.add(line, end, ":", fmt::format("A colon is missing after {}.", key));
  }
}

void suggest_missing_quote(const SourceLine& line, char quote, Candidates& candidates) {
  if (std::ranges::count(line.text, quote) % 2 == 0) return;
  const std::string mark(1, quote);
  for (const std::size_t column : value_ends(line.text)) {
    if (candidates.full()) return;
    candidates.add(line, column, mark, fmt::format("A closing {} is missing on this line.", quote));
  }
  const std::vector<std::size_t> starts = value_starts(line.text, line.key_column);
  for (const std::size_t column : starts | std::views::reverse) {
    if (candidates.full()) return;
    candidates.add(line, column, mark, fmt::format("An opening {} is missing on this line.", quote));
  }
}

// YAML reserves these characters at the start of a value.
void suggest_quoting(const SourceLine& line, Candidates& candidates) {
  constexpr std::size_t kLongestValue = 256;
  for (const std::size_t start : value_starts(line.masked, line.key_column)) {
    if (candidates.full()) return;
    const std::string_view rest = line.text.substr(start, kLongestValue);
    const bool is_alias = rest.size() > 1 && rest[0] == '*' && absl::ascii_isalnum(rest[1]);
    if (rest.empty() || !std::string_view("*@%").contains(rest[0]) || is_alias) continue;
    for (const std::string_view value : {rest, rest.substr(0, rest.find_first_of(",]}"))}) {
      if (value.contains('\'') || value.contains('"')) continue;
      candidates.add(line, start, fmt::format("'{}'", value),
                     fmt::format("A value that starts with {} must be in quotes.", rest[0]), value.size());
    }
  }
}

}  // namespace

void suggest_colons(const SourceLine& line, Candidates& candidates) {
  const std::string_view masked = line.masked;
  for (std::size_t start = line.key_column; start < masked.size() && !candidates.full();) {
    const std::size_t end = std::min(masked.find_first_of(",[]{}", start), masked.size());
    suggest_colon_in(line, start, trimmed(masked.substr(start, end - start)), candidates);
    start = masked.find_first_not_of(" \t", end + 1);
  }
}

void suggest_quotes(const SourceLine& line, Candidates& candidates) {
  suggest_missing_quote(line, '"', candidates);
  suggest_missing_quote(line, '\'', candidates);
  suggest_quoting(line, candidates);
}

void suggest_commas(const SourceLine& line, Candidates& candidates) {
  const std::string_view masked = line.masked;
  for (std::size_t column = masked.size(); column > line.key_column; --column) {
    const bool after_value = !std::string_view(" \t,:[{").contains(masked[column - 1]);
    if (after_value && (column == masked.size() || masked[column] == ' ')) {
      candidates.add(line, column, ",", "A comma is missing on this line.");
    }
  }
}

}  // namespace alicorn
