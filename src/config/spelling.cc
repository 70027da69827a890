#include "config/spelling.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace alicorn {
namespace {

// Counts insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before_last(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before_last, last);
    std::swap(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

std::string_view trimmed(std::string_view text) {
  const auto kept = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {kept.data(), kept.size()};
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return fmt::format("{:?}", text);
  return fmt::format("{:?}", fmt::format("{}...", text.substr(0, kLongest)));
}

std::string printable(std::string_view text) {
  const std::string quoted = in_quotes(text);
  return quoted.substr(1, quoted.size() - 2);
}

std::optional<std::string_view> nearest_spelling(std::string_view word, std::span<const std::string_view> choices) {
  std::optional<std::string_view> nearest;
  std::size_t least = 0;
  for (const std::string_view choice : choices) {
    const std::size_t tolerance = std::max<std::size_t>(1, choice.size() / 3);
    if (word.size() > choice.size() + tolerance || word.size() + tolerance < choice.size()) continue;
    const std::size_t distance = edit_distance(lower_case(word), lower_case(choice));
    if (distance > tolerance || (nearest && distance >= least)) continue;
    nearest = choice;
    least = distance;
  }
  return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  if (const auto nearest = nearest_spelling(word, choices)) return fmt::format("Did you mean {}?", *nearest);
  return fmt::format("Use one of: {}.", fmt::join(choices, ", "));
}

}  // namespace alicorn
