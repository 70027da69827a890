#include "cli/reports/usage.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/amounts.h"
#include "cli/reports/csv_cell.h"

namespace alicorn::cli {
namespace {

constexpr double kSecondsPerHour = 3600;
constexpr double kBytesPerGibibyte = 1024.0 * 1024 * 1024;

double hours_of(std::string_view resource, Json seconds) {
  const double hours = seconds.number() / kSecondsPerHour;
  if (resource == kVcore) return hours / kMillicoresPerCore;
  return is_in_bytes(resource) ? hours / kBytesPerGibibyte : hours;
}

std::string_view unit_of_hours(std::string_view resource) {
  if (resource == kVcore) return "core-hours";
  return is_in_bytes(resource) ? "GiB-hours" : "hours";
}

std::string title_of_hours(const std::string& resource) {
  if (resource == kVcore) return "CORE-HOURS";
  if (resource == kPods) return "POD-HOURS";
  if (resource == "nvidia.com/gpu") return "GPU-HOURS";
  return absl::AsciiStrToUpper(fmt::format("{} {}", resource, unit_of_hours(resource)));
}

std::vector<std::string> resources_used_in(const std::vector<Json>& rows) {
  std::vector<std::string> resources = {kVcore, kMemory};
  for (const Json row : rows) {
    for (const auto [resource, seconds] : row["resourceSeconds"].fields()) {
      if (std::ranges::find(resources, resource) == resources.end()) resources.emplace_back(resource);
    }
  }
  return resources;
}

}  // namespace

std::string usage_report(Json usage, const Style& style) {
  const Instant from = instant_of(usage["from"]);
  const Instant to = instant_of(usage["to"]);
  const std::string period = fmt::format("From {} to {} ({})", utc_text(from), utc_text(to), brief_duration(to - from));
  const std::vector<Json> entries = usage["rows"].item_vector();
  if (entries.empty()) return period + ", nothing was used.\n";

  const std::vector<std::string> resources = resources_used_in(entries);
  std::vector<Column> columns = {{absl::AsciiStrToUpper(usage["by"].string())}};
  columns.reserve(resources.size() + 1);
  for (const std::string& resource : resources) columns.push_back({title_of_hours(resource), Align::Right});
  std::vector<TonedRow> rows;
  rows.reserve(entries.size());
  for (const Json entry : entries) {
    Row cells = {entry["name"].string()};
    cells.reserve(columns.size());
    for (const std::string& resource : resources) {
      cells.push_back(fmt::format("{:.2f}", hours_of(resource, entry["resourceSeconds"][resource])));
    }
    rows.push_back({std::move(cells)});
  }
  std::string report = period + ":\n\n" + toned_table(columns, std::move(rows), style);
  const Instant started = instant_of(usage["started"]);
  if (started <= from) return report;
  return fmt::format("{}\nPods that had ended when the scheduler started, at {}, are not counted.\n", report,
                     utc_text(started));
}

std::string usage_csv(Json usage) {
  const std::string period = utc_text(instant_of(usage["from"])) + ',' + utc_text(instant_of(usage["to"]));
  std::string csv = csv_cell(usage["by"].string()) + ",resource,amount,unit,from,to\n";
  for (const Json entry : usage["rows"].items()) {
    for (const auto [resource, seconds] : entry["resourceSeconds"].fields()) {
      csv += fmt::format("{},{},{:.6f},{},{}\n", csv_cell(entry["name"].string()), csv_cell(resource),
                         hours_of(resource, seconds), unit_of_hours(resource), period);
    }
  }
  return csv;
}

}  // namespace alicorn::cli
