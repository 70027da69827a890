#include "base/csv_cell.h"

#include <absl/strings/str_replace.h>

#include "base/escape_controls.h"

namespace alicorn {

// A spreadsheet would run a cell that starts like a formula, even a quoted one. Some spreadsheets split at semicolons,
// so the text after each semicolon is guarded too.
std::string csv_cell(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@";
  std::string cell;
  bool at_start = true;
  for (const char c : escape_controls(text)) {
    if (at_start && kFormulaStarts.contains(c)) cell += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    cell += c;
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

}  // namespace alicorn
