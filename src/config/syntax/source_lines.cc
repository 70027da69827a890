#include "config/syntax/source_lines.h"

#include <algorithm>
#include <utility>

namespace alicorn {
namespace {

constexpr std::string_view kBlanks = " \t";

bool follows(std::string_view line, std::size_t column, std::string_view characters) {
  return column == 0 || characters.contains(line[column - 1]);
}

std::size_t closing_quote(std::string_view line, std::size_t opening) {
  const char quote = line[opening];
  for (std::size_t i = opening + 1; i < line.size(); ++i) {
    const bool is_escape = quote == '"' ? line[i] == '\\' : line.substr(i).starts_with("''");
    if (is_escape) {
      ++i;
    } else if (line[i] == quote) {
      return i;
    }
  }
  return std::string_view::npos;
}

std::string mask_and_strip(std::string_view line) {
  std::string masked(line);
  bool quotes_pair_up = true;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '#' && follows(line, i, kBlanks)) {
      masked.resize(i);
      break;
    }
    const bool opens = (line[i] == '"' || line[i] == '\'') && follows(line, i, " \t[{,:\"");
    if (!opens || !quotes_pair_up) continue;
    const std::size_t end = closing_quote(line, i);
    quotes_pair_up = end != std::string_view::npos;
    if (!quotes_pair_up) continue;
    masked.replace(i + 1, end - i - 1, end - i - 1, 'x');
    i = end;
  }
  masked.resize(masked.find_last_not_of(kBlanks) + 1);
  return masked;
}

std::size_t after_dashes(std::string_view line, std::size_t column) {
  while (column + 1 < line.size() && line[column] == '-' && kBlanks.contains(line[column + 1])) {
    column = line.find_first_not_of(kBlanks, column + 1);
  }
  return column;
}

}  // namespace

SourceLines scan_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  SourceLines lines;
  std::size_t offset = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (int number = 1; offset < text.size(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
    if (std::string masked = mask_and_strip(text.substr(offset, end - offset)); !masked.empty()) {
      const std::string_view kept = text.substr(offset, masked.size());
      const std::size_t indent = kept.find_first_not_of(kBlanks);
      lines.push_back({number, offset, kept, std::move(masked), indent, after_dashes(kept, indent)});
    }
    offset = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::size_t index_of_line(const SourceLines& lines, int number) {
  const auto after = std::ranges::upper_bound(lines, number, {}, &SourceLine::number);
  return after == lines.begin() ? 0 : static_cast<std::size_t>(after - lines.begin()) - 1;
}

std::vector<std::size_t> value_starts(std::string_view line, std::size_t key_column) {
  std::vector<std::size_t> starts = {key_column};
  for (std::size_t i = key_column; i < line.size(); ++i) {
    if (!std::string_view("[{,:").contains(line[i])) continue;
    std::size_t start = line.find_first_not_of(kBlanks, i + 1);
    const bool has_anchor = line[i] == ':' && start < line.size() && line[start] == '&';
    if (has_anchor) start = line.find_first_not_of(kBlanks, line.find_first_of(" :", start));
    starts.push_back(std::min(start, line.size()));
  }
  return starts;
}

std::vector<std::size_t> value_ends(std::string_view line) {
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (std::string_view("]},:").contains(line[i])) ends.push_back(i);
  }
  ends.push_back(line.size());
  return ends;
}

}  // namespace alicorn
