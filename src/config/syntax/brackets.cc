#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

// A bracket's partner is looked for this far from either end of the lines that may lack it.
constexpr std::size_t kPartnerReach = 4;
constexpr std::size_t kMostUnpaired = 1000;
constexpr std::size_t kLongestBlock = 5000;

bool is_opener(char c) { return c == '[' || c == '{'; }
bool is_closer(char c) { return c == ']' || c == '}'; }

char partner_of(char bracket) {
  constexpr std::string_view kBrackets = "[{}]";
  return kBrackets[kBrackets.size() - 1 - kBrackets.find(bracket)];
}

class BracketPairer {
 public:
  explicit BracketPairer(const SourceLines& lines) : lines_(lines) {}

  std::vector<UnpairedBracket> find_unpaired() && {
    for (std::size_t index = 0; index < lines_.size() && unpaired_.size() < kMostUnpaired; ++index) take_line(index);
    while (!open_.empty()) give_up_innermost(lines_.size() - 1);
    std::ranges::stable_sort(unpaired_, {}, &UnpairedBracket::first_line);
    return std::move(unpaired_);
  }

 private:
  void take_line(std::size_t index) {
    const SourceLine& line = lines_[index];
    const std::size_t least_indent = line.indent + (is_closer(line.masked[line.indent]) ? 1 : 0);
    while (!open_.empty() && lines_[open_.back().line].indent >= least_indent) {
      give_up_innermost(line.masked[line.indent] == ',' ? index : index - 1);
    }
    for (std::size_t column = line.indent; column < line.masked.size(); ++column) {
      const UnpairedBracket found = {line.masked[column], index, column, index, index};
      if (is_opener(found.bracket)) open_.push_back(found);
      if (is_closer(found.bracket)) close(found);
      if (unpaired_.size() >= kMostUnpaired) return;
    }
  }

  void close(UnpairedBracket closer) {
    const SourceLine& line = lines_[closer.line];
    const auto is_closed = [&](const UnpairedBracket& opener) { return opener.bracket == partner_of(closer.bracket); };
    const bool leads_line = closer.column == line.indent;
    const bool is_misaligned = leads_line && !open_.empty() && lines_[open_.back().line].indent < line.indent;
    if (!open_.empty() && is_closed(open_.back()) && !is_misaligned) {
      open_.pop_back();
      return;
    }
    closer.first_line = start_of_block(closer.line, line.indent + (leads_line ? 1 : 0));
    unpaired_.push_back(closer);
    if (open_.empty() || is_misaligned) return;
    // Either of two brackets that do not match may be the one without a partner.
    unpaired_.push_back(open_.back());
    unpaired_.back().last_line = closer.line;
    if (open_.size() > 1 && is_closed(open_[open_.size() - 2])) open_.resize(open_.size() - 2);
  }

  // Returns the nearest line above that is indented by less than `indent`.
  std::size_t start_of_block(std::size_t index, std::size_t indent) const {
    const std::size_t furthest = index - std::min(index, kLongestBlock);
    while (index > furthest) {
      if (lines_[--index].indent < indent) break;
    }
    return index;
  }

  void give_up_innermost(std::size_t last_line) {
    open_.back().last_line = last_line;
    if (unpaired_.size() < kMostUnpaired) unpaired_.push_back(open_.back());
    open_.pop_back();
  }

  const SourceLines& lines_;
  std::vector<UnpairedBracket> open_;
  std::vector<UnpairedBracket> unpaired_;
};

// The bracket's own line is first.
std::vector<std::size_t> lines_to_try(const UnpairedBracket& unpaired) {
  std::vector<std::size_t> indexes = {unpaired.line};
  for (std::size_t step = 0; step < kPartnerReach && step <= unpaired.last_line - unpaired.first_line; ++step) {
    for (const std::size_t index : {unpaired.last_line - step, unpaired.first_line + step}) {
      if (std::ranges::count(indexes, index) == 0) indexes.push_back(index);
    }
  }
  return indexes;
}

void suggest_closers(const SourceLine& line, std::size_t after, char opener, const std::string& cause,
                     Candidates& candidates) {
  const std::string closer(1, partner_of(opener));
  const std::vector<std::size_t> ends = value_ends(line.masked);
  for (const std::size_t column : ends | std::views::reverse) {
    if (column < after || line.masked[column] == ':') continue;
    candidates.add(line, column, closer, cause);
  }
}

void suggest_openers(const SourceLine& line, std::size_t before, char closer, const std::string& cause,
                     Candidates& candidates) {
  for (const std::size_t column : value_starts(line.masked, line.key_column)) {
    if (column > before) break;
    candidates.add(line, column, fmt::format("{}{}", column == line.text.size() ? " " : "", partner_of(closer)), cause);
  }
}

}  // namespace

std::vector<UnpairedBracket> find_unpaired_brackets(const SourceLines& lines) {
  return BracketPairer(lines).find_unpaired();
}

void suggest_brackets(const SourceLines& lines, const UnpairedBracket& unpaired, Candidates& candidates) {
  const char bracket = unpaired.bracket;
  const SourceLine& own = lines[unpaired.line];
  for (const std::size_t index : lines_to_try(unpaired)) {
    if (candidates.full()) return;
    const SourceLine& line = lines[index];
    const bool is_own = index == unpaired.line;
    const std::string subject =
        is_own ? fmt::format("A {} on this line", bracket) : fmt::format("The {} on line {}", bracket, own.number);
    if (is_opener(bracket)) {
      suggest_closers(line, is_own ? unpaired.column + 1 : 0, bracket,
                      fmt::format("{} has no closing {}.", subject, partner_of(bracket)), candidates);
    } else {
      suggest_openers(line, is_own ? unpaired.column : line.text.size(), bracket,
                      fmt::format("{} has no opening {}.", subject, partner_of(bracket)), candidates);
    }
  }
  candidates.add(own, unpaired.column, "", fmt::format("This line has one {} too many.", bracket), 1);
  if (is_closer(bracket)) {
    const char other = bracket == ']' ? '}' : ']';
    candidates.add(own, unpaired.column, std::string(1, other),
                   fmt::format("A {} is closed with {} on this line.", partner_of(other), bracket), 1);
  }
}

}  // namespace alicorn
