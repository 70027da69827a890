#include "config/syntax/correct_syntax.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "config/input_limits.h"
#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

constexpr std::size_t kLargestCorrected = kMebibyte;
constexpr std::size_t kBytesToTry = 8 * kMebibyte;
constexpr std::size_t kLeastBytesOfATry = 8192;  // This bounds the number of tries in a small file.
constexpr std::size_t kBytesOfAnError = 100;     // An error costs about as much as reading its message would.
constexpr std::size_t kMostCorrections = 20;
constexpr std::size_t kMostLinesSearched = 200;
constexpr std::size_t kMostErrorsSearched = 20;

struct Reading {
  std::optional<int> stopped_at;
  std::size_t errors = 0;
  std::vector<int> lines;  // Of the errors.

  bool is_clean() const { return errors == 0; }
  bool is_better_than(const Reading& other) const {
    if (stopped_at && other.stopped_at) return *stopped_at > *other.stopped_at;
    return other.stopped_at || (!stopped_at && errors < other.errors);
  }
};

Candidates candidates_before_stop(std::string_view text, const SourceLines& lines, int stopped_at) {
  const std::size_t stop = index_of_line(lines, stopped_at);
  const std::vector<UnpairedBracket> brackets = find_unpaired_brackets(lines);
  Candidates candidates;
  suggest_cleaning_pasted_text(text, lines, candidates);
  suggest_spaces_for_tabs(text, lines, stop, candidates);
  // An open quote or bracket swallows any number of lines. A key without a colon swallows only its own block.
  for (std::size_t above = 0; above <= stop; ++above) suggest_quotes(lines[stop - above], candidates);
  for (const UnpairedBracket& bracket : brackets | std::views::reverse) {
    if (bracket.first_line <= stop) suggest_brackets(lines, bracket, candidates);
  }
  for (std::size_t above = 0; above <= std::min(stop, kMostLinesSearched); ++above) {
    suggest_colons(lines[stop - above], candidates);
    if (above > 1 && lines[stop - above].masked.contains(':')) break;
  }
  suggest_indentation(text, lines, stop, candidates);
  suggest_commas(lines[stop], candidates);
  if (stop > 0) suggest_commas(lines[stop - 1], candidates);
  return candidates;
}

// A line such as `max {vcore: 4}` is valid YAML, and shows only as an unknown key or a value of the wrong type.
Candidates candidates_at_errors(std::string_view text, const SourceLines& lines, const std::vector<int>& error_lines) {
  const std::vector<UnpairedBracket> brackets = find_unpaired_brackets(lines);
  Candidates candidates;
  suggest_cleaning_pasted_text(text, lines, candidates);
  suggest_spaces_for_tabs(text, lines, lines.size() - 1, candidates);
  for (const int number : error_lines | std::views::take(kMostErrorsSearched)) {
    const std::size_t first = index_of_line(lines, number);
    const std::size_t last = std::min(first + (lines[first].masked.ends_with(':') ? 1 : 0), lines.size() - 1);
    for (std::size_t index = first; index <= last; ++index) {
      suggest_quotes(lines[index], candidates);
      suggest_colons(lines[index], candidates);
    }
    for (const UnpairedBracket& bracket : brackets) {
      if (bracket.first_line <= last && bracket.last_line >= first) suggest_brackets(lines, bracket, candidates);
    }
    suggest_regular_indentation(text, lines, first, candidates);
  }
  return candidates;
}

// Closing a quote makes the parser stop earlier if the lines that it swallowed have a mistake too.
bool uncovers_an_error(const Correction& candidate, const Reading& after, const Reading& before) {
  const bool is_quote = candidate.inserted == "\"" || candidate.inserted == "'";
  return is_quote && after.stopped_at > candidate.problem.line && after.stopped_at < before.stopped_at;
}

class Corrector {
 public:
  Corrector(std::string_view text, FormReader read) : text_(text), read_(read), reading_(reading_of(text)) {}

  // Applies the best candidate, and returns what it corrects. Returns nullopt if none makes the text read better.
  std::optional<ConfigProblem> correct_one() {
    const SourceLines lines = scan_lines(text_);
    if (lines.empty() || reading_.is_clean() || reading_.stopped_at == Problems::kPastALimit ||
        bytes_tried_ >= kBytesToTry)
      return std::nullopt;
    const Candidates candidates = reading_.stopped_at ? candidates_before_stop(text_, lines, *reading_.stopped_at)
                                                      : candidates_at_errors(text_, lines, reading_.lines);
    const Correction* best = nullptr;
    const Correction* uncovers_more = nullptr;
    for (const Correction& candidate : candidates.all()) {
      if (reading_.is_clean() || bytes_tried_ >= kBytesToTry) break;
      if (Reading tried = reading_of(candidate.applied_to(text_)); tried.is_better_than(reading_)) {
        reading_ = std::move(tried);
        best = &candidate;
      } else if (uncovers_more == nullptr && uncovers_an_error(candidate, tried, reading_)) {
        uncovers_more = &candidate;
      }
    }
    if (best == nullptr && uncovers_more != nullptr) {
      best = uncovers_more;
      reading_ = reading_of(best->applied_to(text_));
    }
    if (best == nullptr) return std::nullopt;
    text_ = best->applied_to(text_);
    return best->problem;
  }

  const std::string& text() const { return text_; }
  const std::optional<int>& stopped_at() const { return reading_.stopped_at; }

 private:
  Reading reading_of(std::string_view text) {
    Problems problems;
    bytes_tried_ += std::max(read_(text, problems), kLeastBytesOfATry);
    bytes_tried_ += problems.count() * kBytesOfAnError;
    Reading reading{.stopped_at = problems.stopped_at()};
    for (const ConfigProblem& problem : problems.in_line_order()) {
      ++reading.errors;
      if (reading.lines.empty() || reading.lines.back() != problem.line) reading.lines.push_back(problem.line);
    }
    return reading;
  }

  std::string text_;
  FormReader read_;
  std::size_t bytes_tried_ = 0;
  Reading reading_;
};

}  // namespace

std::optional<std::string> correct_syntax(std::string_view text, FormReader read, Problems& problems) {
  // A correction that lets the parser read only a line or two more may have moved the mistake, and not removed it.
  constexpr int kConvincingProgress = 3;
  if (text.size() > kLargestCorrected) return std::nullopt;
  Corrector corrector(text, read);
  std::optional<std::string> corrected;
  std::vector<ConfigProblem> unconfirmed;
  int furthest = 0;
  for (std::size_t count = 0; count < kMostCorrections; ++count) {
    furthest = std::max(furthest, corrector.stopped_at().value_or(0));
    std::optional<ConfigProblem> problem = corrector.correct_one();
    if (!problem) break;
    unconfirmed.push_back(std::move(*problem));
    if (corrector.stopped_at() && *corrector.stopped_at() < furthest + kConvincingProgress) continue;
    for (auto& [line, cause, fix] : std::exchange(unconfirmed, {}))
      problems.add(line, std::move(cause), std::move(fix));
    corrected = corrector.text();
  }
  return corrected;
}

}  // namespace alicorn
