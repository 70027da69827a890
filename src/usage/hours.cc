#include "usage/hours.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include "base/amounts.h"
#include "base/csv_cell.h"
#include "json/document.h"

namespace alicorn::usage {
namespace {

constexpr double kSecondsPerHour = 3600;
constexpr double kBytesPerGibibyte = 1024.0 * 1024 * 1024;

// The time is in RFC 3339, or in Unix nanoseconds.
std::string time_cell(Json time) {
  const Duration since_1970 = time.instant().value_or(Instant(Duration(time.integer()))).time_since_epoch();
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixNanos(since_1970.count()), absl::UTCTimeZone());
}

}  // namespace

double hours_of(std::string_view resource, Json seconds) {
  const double hours = seconds.number() / kSecondsPerHour;
  if (resource == kVcore) return hours / kMillicoresPerCore;
  return is_in_bytes(resource) ? hours / kBytesPerGibibyte : hours;
}

std::string_view unit_of_hours(std::string_view resource) {
  if (resource == kVcore) return "core-hours";
  return is_in_bytes(resource) ? "GiB-hours" : "hours";
}

std::set<std::string> resources_in(const std::vector<Json>& rows, std::string_view key) {
  std::set<std::string> resources;
  for (const Json row : rows) {
    for (const auto [resource, seconds] : row[key].fields()) resources.emplace(resource);
  }
  return resources;
}

std::string usage_csv(Json usage) {
  const auto period_of = [](Json span) { return time_cell(span["from"]) + ',' + time_cell(span["to"]); };
  const std::string period = period_of(usage);
  std::string csv = csv_cell(usage["by"].string()) + ",resource,amount,unit,from,to,placeholders,missing\n";
  for (const Json entry : usage["rows"].items()) {
    std::set<std::string> resources = resources_in({entry}, kOfPods);
    resources.merge(resources_in({entry}, kOfPlaceholders));
    for (const std::string& resource : resources) {
      csv += fmt::format("{},{},{:.6f},{},{},{:.6f},\n", csv_cell(entry["name"].string()), csv_cell(resource),
                         hours_of(resource, entry[kOfPods][resource]), unit_of_hours(resource), period,
                         hours_of(resource, entry[kOfPlaceholders][resource]));
    }
  }
  for (const Json span : usage["missing"].items()) {
    csv += fmt::format(",,0,,{},0,{}\n", period_of(span), csv_cell(span["lacks"].text()));
  }
  return csv;
}

std::string usage_csv(std::string_view reply) { return usage_csv(JsonDocument(reply).root()); }

}  // namespace alicorn::usage
