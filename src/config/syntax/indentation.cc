#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/amounts.h"
#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

constexpr std::int64_t kFurthestShift = 4;
constexpr std::size_t kMostSuspectLines = 8;
constexpr std::size_t kMostShifts = 100;
constexpr std::size_t kLinesLookedBack = 500;

std::int64_t signed_column(std::size_t column) { return static_cast<std::int64_t>(column); }
bool is_list_item(const SourceLine& line) { return line.key_column != line.indent; }

// Whether the line ends in a colon, or has only an anchor or a | after it.
bool opens_block(const SourceLine& line) {
  const std::string_view last_word = std::string_view(line.masked).substr(line.masked.rfind(' ') + 1);
  return last_word.ends_with(':') || last_word.starts_with('&') || last_word.starts_with('|');
}

// Moves the lines in [first, end) to the right.
struct Shift {
  std::size_t first = 0;
  std::size_t end = 0;
  std::int64_t columns = 0;
  int lines_out_of_step = 0;  // How many it adds. It is negative if the shift makes the file more regular.

  std::int64_t of(std::size_t index) const { return index >= first && index < end ? columns : 0; }
};

// The file's own way of indenting, which tells the likelier of two corrections that both give valid YAML.
class IndentStyle {
 public:
  IndentStyle(const SourceLines& lines, std::size_t around)
      : lines_(lines), key_step_(usual_step(false, around)), item_step_(usual_step(true, around)) {}

  std::int64_t key_step() const { return key_step_; }

  bool is_in_step(std::size_t index, const Shift& shift) const {
    const bool is_item = is_list_item(lines_[index]);
    const auto column = [&](std::size_t at, bool of_dash) {
      return signed_column(of_dash ? lines_[at].indent : lines_[at].key_column) + shift.of(at);
    };
    const std::int64_t indent = column(index, true);
    if (index == 0) return indent == 0;
    if (opens_block(lines_[index - 1])) return indent == column(index - 1, false) + (is_item ? item_step_ : key_step_);
    for (std::size_t above = index; above > index - std::min(index, kLinesLookedBack);) {
      if (column(--above, is_item) <= indent)
        return column(above, is_item) == indent && (!is_item || is_list_item(lines_[above]));
    }
    return true;
  }

 private:
  std::int64_t usual_step(bool of_items, std::size_t around) const {
    std::map<std::int64_t, int> votes = {{2, 1}};  // Half a vote, which breaks a tie.
    const std::size_t end = std::min(around + kLinesLookedBack, lines_.size());
    for (std::size_t index = around - std::min(around, kLinesLookedBack) + 1; index < end; ++index) {
      const std::int64_t step = signed_column(lines_[index].indent) - signed_column(lines_[index - 1].key_column);
      if (step >= 0 && opens_block(lines_[index - 1]) && is_list_item(lines_[index]) == of_items) votes[step] += 2;
    }
    return std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first;
  }

  const SourceLines& lines_;
  std::int64_t key_step_;
  std::int64_t item_step_;
};

// The line where the mistake shows, the one before, and of each block around that the key and the first line.
std::vector<std::size_t> suspect_lines(const SourceLines& lines, std::size_t shown) {
  std::vector<std::size_t> suspects = {shown};
  if (shown == 0) return suspects;
  suspects.push_back(shown - 1);
  const std::size_t furthest = shown - std::min(shown, kLinesLookedBack);
  for (std::size_t index = shown - 1; index > furthest && suspects.size() < kMostSuspectLines; --index) {
    if (lines[index - 1].indent >= lines[suspects.back()].indent) continue;
    if (suspects.back() != index) suspects.push_back(index);
    suspects.push_back(index - 1);
  }
  return suspects;
}

std::size_t end_of_block(const SourceLines& lines, std::size_t first) {
  std::size_t end = first + 1;
  while (end < lines.size() && lines[end].indent > lines[first].indent) ++end;
  return end;
}

std::set<std::int64_t> likely_indents(const SourceLines& lines, std::size_t index,
                                      const std::vector<std::size_t>& suspects, std::int64_t step) {
  const std::int64_t present = signed_column(lines[index].indent);
  std::set<std::int64_t> indents;
  for (std::int64_t by = -kFurthestShift; by <= kFurthestShift; ++by) indents.insert(present + by);
  for (const std::size_t other : suspects) {
    const std::int64_t key_column = signed_column(lines[other].key_column);
    indents.insert({signed_column(lines[other].indent), key_column, key_column + step});
  }
  std::erase_if(indents, [&](std::int64_t indent) { return indent < 0 || indent == present; });
  return indents;
}

int count_out_of_step(const SourceLines& lines, const IndentStyle& style, std::size_t shown, const Shift& shift) {
  int added = 0;
  for (const std::size_t index : std::set{shift.first, shift.first + 1, shift.end, shown}) {
    if (index < lines.size()) added += (style.is_in_step(index, {}) ? 1 : 0) - (style.is_in_step(index, shift) ? 1 : 0);
  }
  return added;
}

std::vector<Shift> likely_shifts(const SourceLines& lines, std::size_t shown) {
  const IndentStyle style(lines, shown);
  const std::vector<std::size_t> suspects = suspect_lines(lines, shown);
  std::vector<Shift> shifts;
  for (const std::size_t first : suspects) {
    for (const std::size_t end : std::set{first + 1, end_of_block(lines, first)}) {
      for (const std::int64_t indent : likely_indents(lines, first, suspects, style.key_step())) {
        Shift& shift = shifts.emplace_back(Shift{first, end, indent - signed_column(lines[first].indent)});
        shift.lines_out_of_step = count_out_of_step(lines, style, shown, shift);
      }
    }
  }
  std::ranges::stable_sort(shifts, {}, [](const Shift& shift) {
    return std::tuple(shift.lines_out_of_step, shift.end - shift.first > 1, std::abs(shift.columns), -shift.columns);
  });
  shifts.resize(std::min(shifts.size(), kMostShifts));
  return shifts;
}

Correction correction_for(std::string_view text, const SourceLines& lines, const Shift& shift) {
  Correction correction{.offset = lines[shift.first].offset};
  std::size_t copied = correction.offset;
  for (std::size_t index = shift.first; index < shift.end; ++index) {
    const SourceLine& line = lines[index];
    correction.inserted += text.substr(copied, line.offset - copied);
    correction.inserted.append(static_cast<std::size_t>(signed_column(line.indent) + shift.columns), ' ');
    copied = line.offset + line.indent;
  }
  correction.removed = copied - correction.offset;
  const int first = lines[shift.first].number;
  const int last = lines[shift.end - 1].number;
  correction.problem = {
      .line = first,
      .cause = fmt::format("{} indented too {}.",
                           first == last ? "This line is" : fmt::format("Lines {} to {} are", first, last),
                           shift.columns > 0 ? "little" : "far"),
      .fix = fmt::format("{} {} at the start{}.", shift.columns > 0 ? "Add" : "Remove",
                         counted(std::abs(shift.columns), "space"), first == last ? "" : " of each")};
  return correction;
}

void suggest_shifts(std::string_view text, const SourceLines& lines, const std::vector<Shift>& shifts,
                    Candidates& candidates) {
  for (const Shift& shift : shifts) {
    if (candidates.full()) return;
    // A shift that would double the file's size is not worth its memory.
    if (std::cmp_greater(shift.columns * signed_column(shift.end - shift.first), text.size())) continue;
    candidates.add(correction_for(text, lines, shift));
  }
}

void suggest_dash(const SourceLine& line, Candidates& candidates) {
  if (line.indent < 2 || is_list_item(line)) return;
  candidates.add({.offset = line.offset + line.indent - 2,
                  .removed = 1,
                  .inserted = "-",
                  .problem = {line.number, "A list item starts here without a dash.", "Put \"- \" before it."}});
}

}  // namespace

std::vector<std::size_t> regular_indents(const SourceLines& lines, std::size_t index) {
  const IndentStyle style(lines, index);
  std::vector<std::pair<int, std::int64_t>> ranked;
  for (const std::int64_t indent : likely_indents(lines, index, suspect_lines(lines, index), style.key_step())) {
    const Shift shift = {index, index + 1, indent - signed_column(lines[index].indent)};
    if (style.is_in_step(index, shift)) ranked.emplace_back(count_out_of_step(lines, style, index, shift), -indent);
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> indents;
  indents.reserve(ranked.size());
  for (const auto& [out_of_step, negated] : ranked) indents.push_back(static_cast<std::size_t>(-negated));
  return indents;
}

void suggest_indentation(std::string_view text, const SourceLines& lines, std::size_t stop, Candidates& candidates) {
  suggest_shifts(text, lines, likely_shifts(lines, stop), candidates);
  for (const std::size_t index : suspect_lines(lines, stop)) suggest_dash(lines[index], candidates);
}

void suggest_regular_indentation(std::string_view text, const SourceLines& lines, std::size_t error,
                                 Candidates& candidates) {
  std::vector<Shift> shifts = likely_shifts(lines, std::min(error + 1, lines.size() - 1));
  std::erase_if(shifts, [](const Shift& shift) { return shift.lines_out_of_step >= 0; });
  suggest_shifts(text, lines, shifts, candidates);
}

}  // namespace alicorn
