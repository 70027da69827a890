#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn::sim {

struct CsvRow {
  int number = 0;  // Counted from 1, as in a spreadsheet.
  std::vector<std::string> cells;
};

struct CsvDialect {
  char separator = ',';
  char quote = '"';  // Zero where cells are never quoted.
};

// Hands over each row that is not blank, until `take` returns false. Blank cells at a row's end are left out.
// Returns the number of a row with a misplaced quote, or else 0.
int for_each_csv_row(std::string_view text, CsvDialect dialect, const std::function<bool(const CsvRow&)>& take);

}  // namespace alicorn::sim
