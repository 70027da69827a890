#include "cli/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/check.h"
#include "base/escape_controls.h"

namespace alicorn::cli {

std::string format_table(const std::vector<Column>& columns, std::vector<Row> rows) {
  Row titles;
  for (const Column& column : columns) titles.push_back(column.title);
  rows.insert(rows.begin(), std::move(titles));

  std::vector<std::size_t> widths(columns.size());
  for (Row& row : rows) {
    check(row.size() == columns.size(), "a table's row does not match its columns");
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = escape_controls(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }

  std::string table;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += columns[i].align == Align::Left ? fmt::format("{:<{}}   ", row[i], widths[i])
                                              : fmt::format("{:>{}}   ", row[i], widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    table += line + '\n';
  }
  return table;
}

}  // namespace alicorn::cli
