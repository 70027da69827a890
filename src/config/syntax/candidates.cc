#include "config/syntax/candidates.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/escape_controls.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// Shows a short line whole, and of a long one the words around the edit.
std::string fix_showing(std::string_view before, std::string_view inserted, std::string_view after) {
  constexpr std::size_t kLongestShown = 100;
  constexpr std::size_t kContext = 30;
  const bool whole = before.size() + after.size() <= kLongestShown;
  if (!whole) {
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    before.remove_prefix(before.size() - std::min(before.size(), kContext));
    while (!before.empty() && !starts_character(before.front())) before.remove_prefix(1);
    std::size_t kept = std::min(after.size(), kContext);
    while (kept < after.size() && !starts_character(after[kept])) ++kept;
    after = after.substr(0, kept);
  }
  return fmt::format("Write {} as `{}`.", whole ? "the line" : "that part",
                     escape_controls(trimmed(fmt::format("{}{}{}", before, inserted, after))));
}

}  // namespace

std::string Correction::applied_to(std::string_view text) const {
  return std::string(text).replace(offset, removed, inserted);
}

void Candidates::add(Correction correction) {
  if (full()) return;
  bytes_ += correction.inserted.size();
  all_.push_back(std::move(correction));
}

void Candidates::add(const SourceLine& line, std::size_t column, std::string_view inserted, std::string cause,
                     std::size_t removed) {
  if (full()) return;
  const std::string_view before = line.text.substr(line.indent, column - line.indent);
  add({.offset = line.offset + column,
       .removed = removed,
       .inserted = std::string(inserted),
       .problem = {line.number, std::move(cause), fix_showing(before, inserted, line.text.substr(column + removed))}});
}

}  // namespace alicorn
