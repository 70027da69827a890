#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/amounts.h"
#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

constexpr const char* kNoBreakSpace = "\u00a0";

// The start of a line, as far as it is white space and the dashes of lists.
std::string_view blank_lead(std::string_view line) {
  std::size_t end = 0;
  while (end < line.size()) {
    const bool is_wide = line.substr(end).starts_with(kNoBreakSpace);
    if (!is_wide && !std::string_view(" \t-").contains(line[end])) break;
    end += is_wide ? 2 : 1;
  }
  return line.substr(0, end);
}

bool has_wrong_blanks(const SourceLine& line) {
  const std::string_view lead = blank_lead(line.text);
  return lead.contains('\t') || lead.contains(kNoBreakSpace);
}

// It covers comments too, which YAML lets no tab precede either.
std::string indented_with_spaces(std::string_view text, std::size_t tab_width) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1);
    const std::string_view lead = blank_lead(line);
    result += absl::StrReplaceAll({lead.data(), lead.size()},
                                  {{"-\t", "- "}, {"\t", std::string(tab_width, ' ')}, {kNoBreakSpace, " "}});
    result += line.substr(lead.size());
    text.remove_prefix(line.size());
  }
  return result;
}

}  // namespace

void suggest_spaces_for_tabs(std::string_view text, const SourceLines& lines, std::size_t stop,
                             Candidates& candidates) {
  // The parser stops at a tab, but reads a no-break space as the start of a key.
  const auto first = std::ranges::find_if(lines, has_wrong_blanks);
  if (first == lines.end() || first->number > lines[stop].number) return;
  const std::int64_t others = std::ranges::count_if(lines, has_wrong_blanks) - 1;
  const std::int64_t tabs = std::ranges::count(blank_lead(first->text), '\t');
  const std::string cause = fmt::format("This line is indented with {}{}.", tabs > 0 ? "a tab" : "a no-break space",
                                        others == 0 ? "" : fmt::format(", like {}", counted(others, "other line")));
  const ConfigProblem problem = {first->number, cause, "Indent with spaces only."};
  // In a file that is otherwise indented with spaces, a tab may stand for any number of them.
  if (others == 0 && first->text.substr(0, first->indent).contains('\t')) {
    for (const std::size_t indent : regular_indents(lines, static_cast<std::size_t>(first - lines.begin()))) {
      candidates.add({first->offset,
                      first->indent,
                      std::string(indent, ' '),
                      {problem.line, cause,
                       fmt::format("Indent it with {}.", counted(static_cast<std::int64_t>(indent), "space"))}});
    }
  }
  const std::string_view rest = others == 0 ? first->text : text.substr(first->offset);
  for (const std::size_t width : {2U, 4U, 8U, 1U, 0U}) {
    candidates.add({first->offset, rest.size(), indented_with_spaces(rest, width), problem});
    if (tabs == 0 || candidates.full()) return;
  }
}

}  // namespace alicorn
