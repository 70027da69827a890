#pragma once

#include <string>
#include <vector>

#include "cli/simulation/results.h"
#include "cli/table.h"

namespace alicorn::cli {

struct SummaryTable {
  std::vector<Column> columns;
  std::vector<Row> rows;
};

// What the terminal and the page both show. Text from users is not yet escaped.
struct SimulationSummary {
  std::string headline;
  std::vector<SummaryTable> tables;
  std::vector<std::string> remarks;
};

SimulationSummary summarise(const SimulationResults& results);

std::string simulation_text(const SimulationResults& results);

}  // namespace alicorn::cli
