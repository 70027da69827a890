#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn {

// A line of YAML that is neither blank nor a comment. It is scanned by itself, since the file does not parse.
struct SourceLine {
  int number = 0;
  std::size_t offset = 0;  // Of its start in the file.
  std::string_view text;   // Without the comment, the trailing white space and the line end.
  std::string masked;      // Like `text`, but all that is between two quotes is x.
  std::size_t indent = 0;
  std::size_t key_column = 0;  // Where the content starts, after the indent and the dashes of lists.
};

using SourceLines = std::vector<SourceLine>;

SourceLines scan_lines(std::string_view text);

// Returns the index of the last line whose number is at most `number`, or 0 if there is none.
std::size_t index_of_line(const SourceLines& lines, int number);

// The columns at which a key or a value may start, or end, from left to right.
std::vector<std::size_t> value_starts(std::string_view line, std::size_t key_column);
std::vector<std::size_t> value_ends(std::string_view line);

}  // namespace alicorn
