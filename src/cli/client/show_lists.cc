#include <fmt/core.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "api/json.h"
#include "base/escape_controls.h"
#include "cli/client/commands.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/reports/applications.h"
#include "cli/reports/estimates.h"
#include "cli/reports/json_text.h"
#include "cli/reports/nodes.h"
#include "cli/reports/pod_groups.h"
#include "cli/reports/queues.h"
#include "cli/reports/usage.h"
#include "json/to_value.h"
#include "kube/url.h"
#include "usage/hours.h"

namespace alicorn::cli {
namespace {

// YuniKorn's list has no field for pod groups or estimates. YuniKorn itself lacks this route, so an error only leaves
// them out.
void for_each_application(const Scheduler& scheduler, const kube::Query& filter,
                          const std::function<void(Json)>& take) {
  constexpr std::int64_t kPageRows = 1000;
  for (std::int64_t offset = 0;; offset += kPageRows) {
    kube::Query query = filter;
    query.insert(query.end(), {{"offset", std::to_string(offset)}, {"limit", std::to_string(kPageRows)}});
    const auto page = scheduler.get("/api/v1/applications", query);
    if (!page) return;
    for (const Json application : page->root()["items"].items()) take(application);
    if (offset + kPageRows >= page->root()["total"].integer()) return;
  }
}

std::string active_applications_report(const Scheduler& scheduler, std::vector<Json> applications) {
  const Style style = Terminal::style();
  PodGroupCells pod_groups;
  for_each_application(scheduler, {{"kind", "pod-group"}, {"status", "live"}, {"sort", "id"}}, [&](Json application) {
    if (const Json group = application["podGroup"]) pod_groups[application["id"].string()] = pod_group_cell(group);
  });
  WaitingCells waiting;
  for_each_application(scheduler, {{"status", "waiting"}, {"sort", "start"}}, [&](Json application) {
    const Json estimate = application["estimate"];
    if (!estimate) return;
    waiting.emplace(application["id"].string(), WaitingCell{.rank = waiting.size() + 1,
                                                            .place = std::to_string(estimate["place"].integer()),
                                                            .start = start_cell(estimate, style)});
  });
  return applications_report(std::move(applications), pod_groups, waiting, style);
}

// Asks for fields that YuniKorn's reply lacks. YuniKorn ignores the parameter, and JSON output keeps YuniKorn's form.
kube::Query addition_for_text(const ClientOptions& options, const std::string& parameter) {
  return options.wants_json() ? kube::Query() : kube::Query{{parameter, "true"}};
}

// As in kubectl, the message goes to standard error, so that a script that counts lines counts none.
void say_none_found(const std::string& what) { fmt::print(stderr, "No {} found.\n", escape_controls(what)); }

}  // namespace

OrError<void> show_queues(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto tree = scheduler->get(scheduler->list_path("/queues"), addition_for_text(options, "foreign"));
  if (!tree) return std::unexpected(tree.error());
  if (options.wants_json()) {
    out.write(indented_json(to_value(tree->root())));
    return {};
  }
  const Style style = Terminal::style();
  std::string notes = foreign_note(tree->root());
  for (const Json queue : draining_queues(tree->root())) {
    // The route decodes the name twice.
    const std::string name = kube::percent_encode(kube::percent_encode(queue["queuename"].string()));
    const auto applications = scheduler->look_up(scheduler->list_path("/queue/" + name + "/applications"));
    if (!applications) return std::unexpected(applications.error());
    notes += draining_note(queue, applications->root(), style);
  }
  out.write(queues_report(tree->root(), style) + (notes.empty() ? "" : "\n") + notes);
  return {};
}

OrError<void> show_applications(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto listed = scheduler->get(scheduler->list_path("/applications/" + options.state));
  if (!listed) return std::unexpected(listed.error());
  std::vector<Json> applications = listed->root().item_vector();
  if (!options.queue.empty()) applications = applications_under(options.queue, std::move(applications));
  if (options.wants_json()) {
    out.write(indented_json(options.queue.empty() ? to_value(listed->root()) : api::each_part(applications, to_value)));
  } else if (applications.empty()) {
    say_none_found(options.state + " applications" + (options.queue.empty() ? "" : " in " + options.queue));
  } else if (options.state == "rejected") {
    out.write(rejections_report(applications, Terminal::style()));
  } else if (options.state == "active") {
    out.write(active_applications_report(*scheduler, std::move(applications)));
  } else {
    out.write(applications_report(std::move(applications), {}, {}, Terminal::style()));
  }
  return {};
}

OrError<void> show_nodes(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto listed = scheduler->get(scheduler->list_path("/nodes"), addition_for_text(options, "states"));
  if (!listed) return std::unexpected(listed.error());
  const std::vector<Json> nodes = listed->root().item_vector();
  if (options.wants_json()) {
    out.write(indented_json(to_value(listed->root())));
  } else if (nodes.empty()) {
    say_none_found("nodes");
  } else {
    out.write(nodes_report(nodes, Terminal::style()));
  }
  return {};
}

OrError<void> show_usage(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto usage = scheduler->get("/api/v1/usage", {{"by", options.by}, {"from", options.from}, {"to", options.to}});
  if (!usage) return std::unexpected(usage.error());
  if (!usage->root()["missing"] && !(options.from.empty() && options.to.empty())) {
    return std::unexpected("This scheduler keeps no daily usage. Upgrade it, or leave out --from and --to.");
  }
  if (options.wants_json()) {
    out.write(indented_json(to_value(usage->root())));
  } else {
    out.write(options.output == "csv" ? alicorn::usage::usage_csv(usage->root())
                                      : usage_report(usage->root(), Terminal::style()));
  }
  return {};
}

}  // namespace alicorn::cli
