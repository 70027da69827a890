#include "cli/reports/applications.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/amounts.h"
#include "base/queue_path.h"
#include "cli/reports/estimates.h"
#include "cli/reports/pod_groups.h"

namespace alicorn::cli {
namespace {

std::int64_t count_of_pods(Json pods, bool placeholders) {
  return std::ranges::count_if(pods.item_vector(),
                               [&](Json pod) { return pod["placeholder"].is_true() == placeholders; });
}

std::string age_since(Json submitted, const Style& style) {
  return submitted ? brief_duration(style.now - instant_of(submitted)) : "-";
}

Tone tone_of(const ApplicationLine& line) {
  constexpr auto kBadStates =
      std::to_array<std::string_view>({"Failing", "Failed", "OOMKilled", "GangFailed", "Preempted", "Evicted"});
  if (std::ranges::find(kBadStates, line.state) != kBadStates.end()) return Tone::Bad;
  return line.waiting != 0 ? Tone::Warning : Tone::Plain;
}

}  // namespace

std::string full_queue_path(const std::string& queue) {
  const std::string path = absl::AsciiStrToLower(queue);
  return is_path_within(path, "root") ? path : "root." + path;
}

std::vector<Json> applications_under(const std::string& queue, std::vector<Json> applications) {
  const std::string path = full_queue_path(queue);
  std::erase_if(applications, [&](Json application) { return !is_path_within(application["queueName"].text(), path); });
  return applications;
}

ApplicationLine application_line(Json application, const Style& style) {
  ApplicationLine line = {.id = application["id"].string(),
                          .queue = application["queue"].string(),
                          .user = application["user"].string(),
                          .state = application["state"].string(),
                          .running = application["runningPods"].integer(),
                          .waiting = application["waitingPods"].integer(),
                          .placeholders = application["placeholders"].integer(),
                          .used = describe_resources(application["used"].integer_map()),
                          .age = age_since(application["submitted"], style)};
  if (line.state == "New") line.state = "Waiting";
  if (const Json group = application["podGroup"]) line.pod_group = pod_group_cell(group);
  if (const Json ending = application["ending"]) {
    line.state = ending["outcome"].text();
    if (line.state != "Succeeded") line.reason = ending["text"].text();
  } else if (const Json estimate = application["estimate"]) {
    line.place = std::to_string(estimate["place"].integer());
    line.start = start_cell(estimate, style);
  } else {
    line.reason = application["reason"].text();
  }
  return line;
}

ApplicationLine yunikorn_application_line(Json application, const Style& style) {
  return {.id = application["applicationID"].string(),
          .queue = application["queueName"].string(),
          .user = application["user"].string(),
          .state = application["applicationState"].string(),
          .running = count_of_pods(application["allocations"], /*placeholders=*/false),
          .waiting = application["pendingResource"][kPods].integer(),
          .placeholders = count_of_pods(application["allocations"], /*placeholders=*/true),
          .used = describe_resources(application["usedResource"].integer_map()),
          .age = age_since(application["submissionTime"], style),
          .reason = application["rejectedMessage"].string()};
}

std::string applications_report(std::vector<ApplicationLine> lines, const Style& style) {
  std::ranges::stable_partition(lines, [](const ApplicationLine& line) { return line.waiting == 0; });
  std::vector<Column> columns = {{"APPLICATION"},
                                 {"QUEUE"},
                                 {"USER"},
                                 {"STATE"},
                                 {"RUNNING", Align::Right},
                                 {"WAITING", Align::Right},
                                 {"PLACEHOLDERS", Align::Right},
                                 {"USED"},
                                 {"AGE"}};
  std::vector<TonedRow> rows;
  rows.reserve(lines.size());
  for (const ApplicationLine& line : lines) {
    rows.push_back({{line.id, or_dash(line.queue), or_dash(line.user), line.state, std::to_string(line.running),
                     std::to_string(line.waiting), std::to_string(line.placeholders), line.used, line.age},
                    tone_of(line)});
  }
  const auto add_if_filled = [&](const Column& column, std::string ApplicationLine::* text) {
    if (std::ranges::all_of(lines, [text](const ApplicationLine& line) { return (line.*text).empty(); })) return;
    columns.push_back(column);
    for (std::size_t i = 0; i < lines.size(); ++i) rows[i].cells.push_back(or_dash(lines[i].*text));
  };
  add_if_filled({"PLACE", Align::Right}, &ApplicationLine::place);
  add_if_filled({"START"}, &ApplicationLine::start);
  add_if_filled({"POD GROUP"}, &ApplicationLine::pod_group);
  add_if_filled({"REASON"}, &ApplicationLine::reason);
  return toned_table(columns, std::move(rows), style);
}

std::string rejections_report(const std::vector<ApplicationLine>& lines, const Style& style) {
  std::vector<TonedRow> rows;
  rows.reserve(lines.size());
  for (const ApplicationLine& line : lines) rows.push_back({{line.id, or_dash(line.user), line.age, line.reason}});
  return toned_table({{"APPLICATION"}, {"USER"}, {"AGE"}, {"REASON"}}, std::move(rows), style);
}

}  // namespace alicorn::cli
