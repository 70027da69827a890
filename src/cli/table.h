#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace alicorn::cli {

enum class Align : std::uint8_t { Left, Right };

struct Column {
  std::string title;
  Align align = Align::Left;
};

using Row = std::vector<std::string>;

// A line of titles and one for each row, in aligned columns. Control characters in a cell are escaped.
std::string format_table(const std::vector<Column>& columns, std::vector<Row> rows);

}  // namespace alicorn::cli
