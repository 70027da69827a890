#include "cli/reports/usage.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <chrono>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/amounts.h"
#include "usage/hours.h"

namespace alicorn::cli {
namespace {

using usage::hours_of;
using usage::kOfPlaceholders;
using usage::kOfPods;

std::string title_of_hours(const std::string& resource) {
  if (resource == kVcore) return "CORE-HOURS";
  if (resource == kPods) return "POD-HOURS";
  if (resource == "nvidia.com/gpu") return "GPU-HOURS";
  return absl::AsciiStrToUpper(fmt::format("{} {}", resource, usage::unit_of_hours(resource)));
}

struct HoursColumn {
  std::string resource;
  std::string_view key;
};

// The placeholders' columns come last, and only for resources that placeholders held.
std::vector<HoursColumn> hours_columns(const std::vector<Json>& rows) {
  std::vector<HoursColumn> columns;
  for (const std::string_view key : {kOfPods, kOfPlaceholders}) {
    std::set<std::string> resources = usage::resources_in(rows, key);
    for (const char* first : {kVcore, kMemory}) {
      if (resources.erase(first) != 0 || key == kOfPods) columns.push_back({first, key});
    }
    columns.reserve(columns.size() + resources.size());
    for (const std::string& resource : resources) columns.push_back({resource, key});
  }
  return columns;
}

std::string hours_table(const std::string& by, const std::vector<Json>& entries, const Style& style) {
  const std::vector<HoursColumn> hours = hours_columns(entries);
  std::vector<Column> columns = {{absl::AsciiStrToUpper(by)}};
  columns.reserve(hours.size() + 1);
  for (const auto& [resource, key] : hours) {
    columns.push_back({(key == kOfPlaceholders ? "PLACEHOLDER " : "") + title_of_hours(resource), Align::Right});
  }
  std::vector<TonedRow> rows;
  rows.reserve(entries.size());
  for (const Json entry : entries) {
    Row cells = {entry["name"].string()};
    cells.reserve(columns.size());
    for (const auto& [resource, key] : hours) {
      cells.push_back(fmt::format("{:.2f}", hours_of(resource, entry[key][resource])));
    }
    rows.push_back({std::move(cells)});
  }
  return toned_table(columns, std::move(rows), style);
}

// A scheduler that keeps no daily usage names no spans, and lacks the pods that ended before its start.
std::string missing_notes(Json usage, const Style& style) {
  const Instant started = instant_of(usage["started"]);
  if (!usage["missing"] && started > instant_of(usage["from"])) {
    return fmt::format("\nPods that had ended when the scheduler started, at {}, are not counted.\n",
                       utc_text(started));
  }
  std::string lines;
  for (const Json span : usage["missing"].items()) {
    const Instant from = instant_of(span["from"]);
    const Instant to = instant_of(span["to"]);
    const bool has_running_pods = span["lacks"].text() == "ended-pods";
    lines += fmt::format("  {} to {} ({}): {}\n", utc_text(from), utc_text(to),
                         brief_duration(std::chrono::ceil<std::chrono::seconds>(to - from)),
                         has_running_pods ? "pods that ended in this span" : "all usage");
  }
  return lines.empty() ? "" : fmt::format("\n{}\n{}", style.paint(Tone::Warning, "Missing:"), lines);
}

std::string store_note(Json usage, const Style& style) {
  const std::string_view state = usage["store"].text();
  if (state == "loading") return "\nThe stored usage is still being read. Ask again in a moment.\n";
  std::string_view cause;
  if (state == "forbidden") cause = "it is not allowed to";
  if (state == "newer") cause = "a newer version wrote the store";
  if (state == "failing") cause = "its attempts fail";
  if (cause.empty()) return "";
  const std::string note = fmt::format("The scheduler cannot store usage, since {}. Its log has the fix.", cause);
  return fmt::format("\n{}\n", style.paint(Tone::Warning, note));
}

std::string shares_table(Json usage, const Style& style) {
  std::vector<TonedRow> rows;
  for (const Json each : usage["shares"].items()) {
    rows.push_back({{each["queue"].string(), fmt::format("{:.1f}%", each["share"].number() * 100),
                     brief_duration(bounded_seconds(each["halfLifeSeconds"].integer()))}});
  }
  if (rows.empty() || usage["by"].text() != "queue") return "";
  return '\n' + toned_table({{"QUEUE"}, {"DECAYED SHARE NOW", Align::Right}, {"HALF-LIFE", Align::Right}},
                            std::move(rows), style);
}

}  // namespace

std::string usage_report(Json usage, const Style& style) {
  const Instant from = instant_of(usage["from"]);
  const Instant to = instant_of(usage["to"]);
  const std::string period = fmt::format("From {} to {} ({})", utc_text(from), utc_text(to), brief_duration(to - from));
  const std::vector<Json> entries = usage["rows"].item_vector();
  const std::string notes = missing_notes(usage, style) + store_note(usage, style);
  if (entries.empty()) return period + (notes.empty() ? ", nothing was used.\n" : ", no usage is on record.\n") + notes;
  return period + ":\n\n" + hours_table(usage["by"].string(), entries, style) + shares_table(usage, style) + notes;
}

}  // namespace alicorn::cli
