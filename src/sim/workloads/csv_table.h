#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/quantity.h"
#include "base/time.h"
#include "config/problems.h"
#include "sim/workloads/csv_rows.h"

namespace alicorn::sim {

// A CSV file as a spreadsheet may save it, read by column title. A faulty cell is reported, and reads as empty.
class CsvTable {
 public:
  using Titles = std::initializer_list<std::string_view>;
  using Column = std::optional<std::size_t>;  // Unset if the file lacks it, and then all its cells are empty.

  // The header is the first row with one of `known_titles`. That row also decides the dialect, and `usual` is tried
  // first.
  CsvTable(std::string_view text, Titles known_titles, Problems& problems, CsvDialect usual = {});

  // Finds the first of these titles that the header has.
  Column column(Titles titles);
  // Returns the titles that column() was never asked for.
  std::vector<std::string> unread_titles() const;

  // While `read` runs, the functions below refer to the current row. Reading stops after a few errors.
  void for_each_row(std::int64_t most_rows, const std::function<void()>& read);
  int header_number() const { return header_.number; }
  int row_number() const { return row_->number; }
  void report(std::string cause, std::string fix) { problems_.add(row_->number, std::move(cause), std::move(fix)); }
  // Reports an empty cell in a column that exists.
  void require(Column column);

  std::string_view text(Column column) const;
  std::optional<std::int64_t> integer(Column column, std::int64_t least, std::int64_t most);
  std::optional<Amount> quantity(Column column, Unit unit);
  std::optional<Duration> seconds(Column column);
  // Reports the cell, with a fix that reads "Write <wanted>."
  std::nullopt_t refuse(Column column, std::string_view wanted);

 private:
  bool find_header(CsvDialect dialect, Titles known_titles);
  // Returns the cell with a point as its decimal mark, or an empty string if the cell is ambiguous.
  std::string decimal(Column column) const;
  std::nullopt_t refuse_number(Column column, std::string_view wanted);

  std::string_view text_;
  Problems& problems_;
  CsvDialect dialect_;
  CsvRow header_;
  std::vector<bool> asked_for_;
  const CsvRow* row_ = nullptr;
};

}  // namespace alicorn::sim
