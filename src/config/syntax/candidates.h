#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "config/input_limits.h"
#include "config/problems.h"
#include "config/syntax/source_lines.h"

// Small edits that may correct a syntax error, a source file for each kind. Most are wrong: only reading the result
// tells. Each function adds its likeliest first.
namespace alicorn {

// An edit never changes the number of a line.
struct Correction {
  std::size_t offset = 0;
  std::size_t removed = 0;
  std::string inserted;
  ConfigProblem problem;  // What to report if this is the one.

  std::string applied_to(std::string_view text) const;
};

class Candidates {
 public:
  bool full() const { return all_.size() == kMost || bytes_ > kMaxFileBytes; }
  void add(Correction correction);
  // Adds an edit within one line. The fix shows the line as it would then be.
  void add(const SourceLine& line, std::size_t column, std::string_view inserted, std::string cause,
           std::size_t removed = 0);

  const std::vector<Correction>& all() const { return all_; }

 private:
  static constexpr std::size_t kMost = 500;

  std::vector<Correction> all_;
  std::size_t bytes_ = 0;
};

// A bracket without its partner, and the indexes of the lines that may lack that.
struct UnpairedBracket {
  char bracket = 0;
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

// Brackets that span lines are paired by their indentation. The result is in the order of `first_line`.
std::vector<UnpairedBracket> find_unpaired_brackets(const SourceLines& lines);
void suggest_brackets(const SourceLines& lines, const UnpairedBracket& unpaired, Candidates& candidates);

void suggest_colons(const SourceLine& line, Candidates& candidates);
void suggest_quotes(const SourceLine& line, Candidates& candidates);
void suggest_commas(const SourceLine& line, Candidates& candidates);

// For what comes along with a text that is copied from a web page or a chat.
void suggest_cleaning_pasted_text(std::string_view text, const SourceLines& lines, Candidates& candidates);

// The indents that would bring a line into step with the rest of the file, the likeliest first.
std::vector<std::size_t> regular_indents(const SourceLines& lines, std::size_t index);

// `stop` is the index of the line at which the parser stopped.
void suggest_spaces_for_tabs(std::string_view text, const SourceLines& lines, std::size_t stop, Candidates& candidates);
void suggest_indentation(std::string_view text, const SourceLines& lines, std::size_t stop, Candidates& candidates);
// For an error in valid YAML. It suggests only what brings lines into step with the rest of the file.
void suggest_regular_indentation(std::string_view text, const SourceLines& lines, std::size_t error,
                                 Candidates& candidates);

}  // namespace alicorn
