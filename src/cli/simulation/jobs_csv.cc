#include "cli/simulation/jobs_csv.h"

#include <fmt/core.h>

#include <optional>

#include "base/csv_cell.h"

namespace alicorn::cli {

std::string jobs_csv(std::span<const sim::JobTimes> jobs) {
  const auto cell = [](std::optional<Duration> time) { return time ? fmt::format("{}", sim::seconds_in(*time)) : ""; };
  std::string csv = "job,submit,start,end\n";
  for (const sim::JobTimes& job : jobs) {
    csv += fmt::format("{},{},{},{}\n", csv_cell(job.id), cell(job.submit), cell(job.start), cell(job.end));
  }
  return csv;
}

}  // namespace alicorn::cli
