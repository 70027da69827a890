#include "sim/workloads/csv_rows.h"

#include <csv.h>

#include <cstddef>
#include <memory>
#include <utility>

#include "base/check.h"
#include "config/spelling.h"

namespace alicorn::sim {
namespace {

// This is a spreadsheet's limit too. It bounds the memory that a line of separators takes.
constexpr std::size_t kMostCells = 16'384;

struct RowCollector {
  const std::function<bool(const CsvRow&)>& take;
  CsvRow row = {.number = 1};
  int last_terminator = 0;
  bool wanted = true;
};

void collect_cell(void* text, std::size_t size, void* context) {
  std::vector<std::string>& cells = static_cast<RowCollector*>(context)->row.cells;
  if (cells.size() < kMostCells) cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
}

void collect_row(int terminator, void* context) {
  auto& [take, row, last_terminator, wanted] = *static_cast<RowCollector*>(context);
  if (std::exchange(last_terminator, terminator) == CSV_CR && terminator == CSV_LF && row.cells.empty()) return;
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  if (wanted && !row.cells.empty()) wanted = take(row);
  row.cells.clear();
  ++row.number;
}

}  // namespace

int for_each_csv_row(std::string_view text, CsvDialect dialect, const std::function<bool(const CsvRow&)>& take) {
  constexpr std::size_t kChunkBytes = 1 << 16;
  csv_parser parser{};
  check(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) == 0, "libcsv did not start");
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, dialect.separator);
  csv_set_quote(&parser, dialect.quote);
  csv_set_blk_size(&parser, kChunkBytes);

  RowCollector collector = {take};
  bool valid = true;
  while (valid && collector.wanted && !text.empty()) {
    const std::string_view chunk = text.substr(0, kChunkBytes);
    valid = csv_parse(&parser, chunk.data(), chunk.size(), collect_cell, collect_row, &collector) == chunk.size();
    text.remove_prefix(chunk.size());
  }
  valid = valid && csv_fini(&parser, collect_cell, collect_row, &collector) == 0;
  return valid || !collector.wanted ? 0 : collector.row.number;
}

}  // namespace alicorn::sim
