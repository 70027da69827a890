#include "cli/reports/applications.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/amounts.h"

namespace alicorn::cli {
namespace {

std::string count_of_pods(const std::vector<Json>& pods, bool placeholders) {
  return std::to_string(
      std::ranges::count_if(pods, [&](Json pod) { return pod["placeholder"].is_true() == placeholders; }));
}

std::string age_of(Json application, const Style& style) {
  const Json submitted = application["submissionTime"];
  return submitted ? brief_duration(style.now - instant_of(submitted)) : "-";
}

Tone tone_of_application(Json application) {
  if (application["applicationState"].text().starts_with("Fail")) return Tone::Bad;
  return application["requests"] ? Tone::Warning : Tone::Plain;
}

}  // namespace

std::vector<Json> applications_under(const std::string& queue, std::vector<Json> applications) {
  std::string prefix = absl::AsciiStrToLower(queue) + '.';
  if (!prefix.starts_with("root.")) prefix = "root." + prefix;
  std::erase_if(applications,
                [&](Json application) { return !(application["queueName"].string() + '.').starts_with(prefix); });
  return applications;
}

std::string applications_report(std::vector<Json> applications, const PodGroupCells& pod_groups,
                                const WaitingCells& waiting, const Style& style) {
  const auto rank_of = [&](Json application) {
    const auto found = waiting.find(application["applicationID"].string());
    return found == waiting.end() ? 0 : found->second.rank;
  };
  std::ranges::stable_sort(applications, {}, rank_of);
  const bool any_waits = !applications.empty() && rank_of(applications.back()) != 0;
  const bool has_pod_groups = std::ranges::any_of(
      applications, [&](Json application) { return pod_groups.contains(application["applicationID"].string()); });
  std::vector<TonedRow> rows;
  rows.reserve(applications.size());
  for (const Json application : applications) {
    const std::vector<Json> placed = application["allocations"].item_vector();
    rows.push_back(
        {{application["applicationID"].string(), or_dash(application["queueName"].string()),
          or_dash(application["user"].string()), application["applicationState"].string(), count_of_pods(placed, false),
          count_of_pods(application["requests"].item_vector(), false), count_of_pods(placed, true),
          describe_resources(application["usedResource"].integer_map()), age_of(application, style)},
         tone_of_application(application)});
    if (any_waits) {
      const auto found = waiting.find(application["applicationID"].string());
      rows.back().cells.push_back(found == waiting.end() ? "-" : found->second.place);
      rows.back().cells.push_back(found == waiting.end() ? "-" : found->second.start);
    }
    if (!has_pod_groups) continue;
    const auto group = pod_groups.find(application["applicationID"].string());
    rows.back().cells.push_back(group == pod_groups.end() ? "-" : group->second);
  }
  std::vector<Column> columns = {{"APPLICATION"},
                                 {"QUEUE"},
                                 {"USER"},
                                 {"STATE"},
                                 {"RUNNING", Align::Right},
                                 {"WAITING", Align::Right},
                                 {"PLACEHOLDERS", Align::Right},
                                 {"USED"},
                                 {"AGE"}};
  if (any_waits) columns.insert(columns.end(), {{"PLACE", Align::Right}, {"START"}});
  if (has_pod_groups) columns.push_back({"POD GROUP"});
  return toned_table(columns, std::move(rows), style);
}

std::string rejections_report(const std::vector<Json>& applications, const Style& style) {
  std::vector<TonedRow> rows;
  rows.reserve(applications.size());
  for (const Json application : applications) {
    rows.push_back({{application["applicationID"].string(), or_dash(application["user"].string()),
                     age_of(application, style), application["rejectedMessage"].string()}});
  }
  return toned_table({{"APPLICATION"}, {"USER"}, {"AGE"}, {"REASON"}}, std::move(rows), style);
}

}  // namespace alicorn::cli
