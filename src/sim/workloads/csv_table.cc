#include "sim/workloads/csv_table.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "config/spelling.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {
namespace {

constexpr int kLastHeaderRow = 50;
constexpr std::size_t kLongestCell = 4096;

// 1.234 and 1,234 are a fraction in one country and a thousand in the next.
bool may_be_grouped(std::string_view number) {
  const std::size_t mark = number.find_first_not_of("0123456789");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
         (number[mark] == '.' || number[mark] == ',') &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

// Parses a decimal number, and refuses nan, inf and hexadecimal.
std::optional<double> plain_number(const std::string& text) {
  double number = 0;
  if (text.find_first_not_of("+-.0123456789eE") != std::string::npos || !absl::SimpleAtod(text, &number)) return {};
  return number;
}

}  // namespace

CsvTable::CsvTable(std::string_view text, Titles known_titles, Problems& problems, CsvDialect usual)
    : text_(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)), problems_(problems) {
  if (text_.contains('\0') || !simdjson::validate_utf8(text_.data(), text_.size())) {
    problems.add(0, "The file is not UTF-8 text: it may be in another encoding, or a workbook.",
                 "Save it as \"CSV UTF-8\".");
  } else if (!find_header(usual, known_titles) && std::ranges::none_of(std::string_view(",;\t|"), [&](char mark) {
               return find_header({.separator = mark}, known_titles);
             })) {
    problems.add(0,
                 fmt::format("None of the first {} rows is a header with a column {}.", kLastHeaderRow,
                             fmt::join(known_titles, " or ")),
                 "Add such a header, and separate cells with commas, semicolons or tabs.");
  }
}

bool CsvTable::find_header(CsvDialect dialect, Titles known_titles) {
  for_each_csv_row(text_, dialect, [&](CsvRow row) {
    for (std::string& cell : row.cells) cell = absl::StrReplaceAll(lower_case(cell), {{" ", "_"}, {"-", "_"}});
    if (row.number > kLastHeaderRow) return false;
    if (std::ranges::find_first_of(row.cells, known_titles) == row.cells.end()) return true;
    header_ = std::move(row);
    return false;
  });
  dialect_ = dialect;
  asked_for_.resize(header_.cells.size());
  return header_.number != 0;
}

CsvTable::Column CsvTable::column(Titles titles) {
  for (const std::string_view title : titles) {
    const auto found = std::ranges::find(header_.cells, title);
    if (found == header_.cells.end()) continue;
    if (std::ranges::count(header_.cells, title) > 1) {
      problems_.add(header_.number, fmt::format("Two columns are titled {}.", title), "Remove or rename one.");
    }
    const std::size_t index = found - header_.cells.begin();
    asked_for_[index] = true;
    return index;
  }
  return std::nullopt;
}

std::vector<std::string> CsvTable::unread_titles() const {
  std::vector<std::string> titles;
  for (std::size_t i = 0; i < header_.cells.size(); ++i) {
    if (!asked_for_[i] && !header_.cells[i].empty()) titles.push_back(printable(header_.cells[i]));
  }
  return titles;
}

void CsvTable::for_each_row(std::int64_t most_rows, const std::function<void()>& read) {
  if (problems_.count() > 0) return;
  std::int64_t rows = 0;
  const int misquoted = for_each_csv_row(text_, dialect_, [&](const CsvRow& row) {
    if (row.number <= header_.number) return true;
    row_ = &row;
    if (++rows > most_rows) {
      report(fmt::format("The file has more than {} rows.", most_rows), "Use a part of it.");
    } else if (row.cells.size() > header_.cells.size()) {
      report(fmt::format("The row has {} cells, but the header has {}.", row.cells.size(), header_.cells.size()),
             dialect_.quote == 0 ? "Leave out the column that holds the separator."
                                 : "Put quotes around a cell that holds the separator.");
    } else if (std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.size() > kLongestCell; })) {
      report(fmt::format("A cell is longer than {} bytes.", kLongestCell), "Shorten it, or close its quotes.");
    } else {
      read();
    }
    return rows <= most_rows && problems_.count() < kMostFaultsShown;
  });
  row_ = nullptr;
  if (misquoted != 0) {
    problems_.add(misquoted, "A quote is out of place, or never closed.",
                  "Put quotes around the whole cell, and double those inside it.");
  } else if (rows == 0) {
    problems_.add(header_.number, "No row follows the header.", "Check that it is the right file.");
  }
}

void CsvTable::require(Column column) {
  if (column && text(column).empty()) {
    report(fmt::format("The cell of {} is empty.", header_.cells[*column]), "Fill it in, or remove the row.");
  }
}

std::string_view CsvTable::text(Column column) const {
  return column && *column < row_->cells.size() ? row_->cells[*column] : std::string_view();
}

std::optional<std::int64_t> CsvTable::integer(Column column, std::int64_t least, std::int64_t most) {
  if (text(column).empty()) return std::nullopt;
  const auto number = plain_number(decimal(column));
  if (number && *number == std::floor(*number) && *number >= static_cast<double>(least) &&
      *number <= static_cast<double>(most) && !may_be_grouped(text(column))) {
    return static_cast<std::int64_t>(*number);
  }
  return refuse_number(column, fmt::format("a whole number from {} to {}", least, most));
}

std::optional<Amount> CsvTable::quantity(Column column, Unit unit) {
  if (text(column).empty()) return std::nullopt;
  const Amount amount = parse_quantity(decimal(column), unit).value_or(-1);
  if (amount >= 0 && amount < std::numeric_limits<Amount>::max()) return amount;
  return refuse_number(column, "a Kubernetes quantity, such as 4, 500m or 8Gi");
}

std::optional<Duration> CsvTable::seconds(Column column) {
  if (text(column).empty()) return std::nullopt;
  const std::chrono::duration<double> time(plain_number(decimal(column)).value_or(-1));
  if (time.count() >= 0 && time <= kLongestTime) return std::chrono::round<std::chrono::milliseconds>(time);
  return refuse_number(column, "a number of seconds, of up to 100 years");
}

std::string CsvTable::decimal(Column column) const {
  std::string number(text(column));
  // Where commas separate the cells, the point is the decimal mark.
  if (dialect_.separator == ',') return number;
  if (may_be_grouped(number)) return {};
  std::ranges::replace(number, ',', '.');
  return number;
}

std::nullopt_t CsvTable::refuse(Column column, std::string_view wanted) {
  report(fmt::format("The cell of {} is {}.", header_.cells[*column], in_quotes(text(column))),
         fmt::format("Write {}.", wanted));
  return std::nullopt;
}

std::nullopt_t CsvTable::refuse_number(Column column, std::string_view wanted) {
  const std::string_view cell = text(column);
  report(fmt::format("The cell of {} is {}{}.", header_.cells[*column], in_quotes(cell),
                     may_be_grouped(cell) ? ", which may be a fraction or thousands" : ""),
         fmt::format("Write {}, without thousands separators.", wanted));
  return std::nullopt;
}

}  // namespace alicorn::sim
