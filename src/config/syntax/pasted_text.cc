#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/amounts.h"
#include "config/syntax/candidates.h"

namespace alicorn {
namespace {

void suggest_removing_fence(const SourceLines& lines, Candidates& candidates) {
  const auto fence = std::ranges::find_if(lines, [](const SourceLine& line) { return line.text.starts_with("```"); });
  if (fence == lines.end()) return;
  candidates.add(
      {fence->offset, fence->text.size(), "", {fence->number, "This line is a Markdown fence.", "Remove it."}});
}

void suggest_plain_spaces(std::string_view text, const SourceLines& lines, Candidates& candidates) {
  constexpr const char* kAfterColon = ":\u00a0";
  const auto has_one = [](const SourceLine& line) { return line.masked.contains(kAfterColon); };
  const auto first = std::ranges::find_if(lines, has_one);
  if (first == lines.end()) return;
  const std::int64_t others = std::ranges::count_if(lines, has_one) - 1;
  const std::string rest(text.substr(first->offset));
  candidates.add({first->offset,
                  rest.size(),
                  absl::StrReplaceAll(rest, {{kAfterColon, ": "}}),
                  {first->number,
                   fmt::format("This line has a no-break space after a colon{}.",
                               others == 0 ? "" : ", like " + counted(others, "other line")),
                   "Type a plain space there."}});
}

}  // namespace

void suggest_cleaning_pasted_text(std::string_view text, const SourceLines& lines, Candidates& candidates) {
  suggest_removing_fence(lines, candidates);
  suggest_plain_spaces(text, lines, candidates);
}

}  // namespace alicorn
