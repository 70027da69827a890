#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <vector>

#include "base/escape_controls.h"
#include "cli/client/commands.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/reports/json_text.h"
#include "cli/reports/nodes.h"
#include "cli/reports/queues.h"
#include "cli/reports/usage.h"
#include "json/to_value.h"
#include "kube/url.h"
#include "usage/hours.h"

namespace alicorn::cli {
namespace {

// Asks for fields that YuniKorn's reply lacks. YuniKorn ignores the parameters, and JSON output keeps YuniKorn's form.
kube::Query addition_for_text(const ClientOptions& options, const kube::Query& parameters) {
  return options.wants_json() ? kube::Query() : parameters;
}

// As in kubectl, the message goes to standard error, so that a script that counts lines counts none.
void say_none_found(const std::string& what) { fmt::print(stderr, "No {} found.\n", escape_controls(what)); }

}  // namespace

OrError<void> show_queues(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto tree = scheduler->get(scheduler->list_path("/queues"),
                                   addition_for_text(options, {{"foreign", "true"}, {"waiting", "true"}}));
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

OrError<void> show_nodes(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto listed = scheduler->get(scheduler->list_path("/nodes"), addition_for_text(options, {{"states", "true"}}));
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
