#include <fmt/core.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "api/json.h"
#include "base/escape_controls.h"
#include "cli/client/commands.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/reports/applications.h"
#include "cli/reports/json_text.h"
#include "json/to_value.h"

namespace alicorn::cli {
namespace {

constexpr const char* kListPath = "/api/v1/applications";

// As in kubectl, the message goes to standard error, so that a script that counts lines counts none.
void say_no_applications(const ClientOptions& options) {
  fmt::print(stderr, "No {} applications{} found.\n", options.outcome.empty() ? options.state : options.outcome,
             options.queue.empty() ? "" : " in " + escape_controls(options.queue));
}

void write_lines(std::vector<ApplicationLine> lines, const ClientOptions& options, Terminal& out) {
  if (lines.empty()) {
    say_no_applications(options);
  } else if (options.state == "rejected") {
    out.write(rejections_report(lines, Terminal::style()));
  } else {
    out.write(applications_report(std::move(lines), Terminal::style()));
  }
}

kube::Query filter_for(const ClientOptions& options) {
  const bool lists_live = options.state == "active" && options.outcome.empty();
  kube::Query filter = {{"sort", lists_live ? "start" : "oldest"}, {"runs", "all"}};
  if (lists_live) filter.emplace_back("status", "live");
  if (options.state != "active") filter.emplace_back("status", options.state == "completed" ? "finished" : "rejected");
  if (!options.outcome.empty()) filter.emplace_back("outcome", options.outcome);
  if (!options.queue.empty()) filter.emplace_back("queue", full_queue_path(options.queue));
  return filter;
}

OrError<std::vector<JsonDocument>> read_pages(const Scheduler& scheduler, const kube::Query& filter) {
  constexpr std::int64_t kPageRows = 1000;
  std::vector<JsonDocument> pages;
  for (std::int64_t offset = 0; offset == 0 || offset < pages.back()["total"].integer(); offset += kPageRows) {
    kube::Query query = filter;
    query.insert(query.end(), {{"offset", std::to_string(offset)}, {"limit", std::to_string(kPageRows)}});
    auto page = scheduler.get(kListPath, query);
    if (!page) return std::unexpected(page.error());
    pages.push_back(std::move(*page));
  }
  return pages;
}

OrError<void> show_own_list(const Scheduler& scheduler, const ClientOptions& options, Terminal& out) {
  const auto pages = read_pages(scheduler, filter_for(options));
  if (!pages) return std::unexpected(pages.error());
  std::vector<Json> applications;
  for (const JsonDocument& page : *pages) {
    for (const Json application : page["items"].items()) {
      if (!options.outcome.empty() && !application["ending"])
        return std::unexpected(
            "This scheduler does not keep how applications end. Upgrade it, or leave out --outcome.");
      applications.push_back(application);
    }
  }
  if (options.wants_json()) {
    out.write(indented_json(api::each_part(applications, to_value)));
    return {};
  }
  const Style style = Terminal::style();
  std::vector<ApplicationLine> lines;
  lines.reserve(applications.size());
  for (const Json application : applications) lines.push_back(application_line(application, style));
  write_lines(std::move(lines), options, out);
  return {};
}

OrError<void> show_yunikorn_list(const Scheduler& scheduler, const ClientOptions& options, Terminal& out) {
  const auto listed = scheduler.get(scheduler.list_path("/applications/" + options.state));
  if (!listed) return std::unexpected(listed.error());
  std::vector<Json> applications = listed->root().item_vector();
  if (!options.queue.empty()) applications = applications_under(options.queue, std::move(applications));
  const Style style = Terminal::style();
  if (options.wants_json()) {
    out.write(indented_json(options.queue.empty() ? to_value(listed->root()) : api::each_part(applications, to_value)));
  } else {
    std::vector<ApplicationLine> lines;
    lines.reserve(applications.size());
    for (const Json application : applications) lines.push_back(yunikorn_application_line(application, style));
    write_lines(std::move(lines), options, out);
  }
  return {};
}

}  // namespace

// YuniKorn's list has no outcomes, estimates, pod groups or unadmitted pods. YuniKorn itself has no other.
OrError<void> show_applications(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  if (!options.outcome.empty()) return show_own_list(*scheduler, options, out);
  if (options.wants_json()) return show_yunikorn_list(*scheduler, options, out);
  const auto own_list = scheduler->get_if_served(kListPath, {{"status", "live"}, {"limit", "1"}});
  if (!own_list) return std::unexpected(own_list.error());
  if (own_list->root()) return show_own_list(*scheduler, options, out);
  return show_yunikorn_list(*scheduler, options, out);
}

}  // namespace alicorn::cli
