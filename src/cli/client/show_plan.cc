#include "cli/client/show_plan.h"

#include <fmt/core.h>

#include <cstddef>
#include <cstdlib>
#include <utility>
#include <vector>

#include "api/change_plan_json.h"
#include "base/escape_controls.h"
#include "base/read_file.h"
#include "cli/client/take_snapshot.h"
#include "cli/client/terminal.h"
#include "cli/command.h"
#include "cli/reports/change_plan.h"
#include "cli/reports/json_text.h"
#include "config/input_limits.h"
#include "config/review/load_file.h"
#include "config/review/review.h"
#include "json/document.h"
#include "json/to_value.h"
#include "plan/make_plan.h"
#include "plan/snapshot/format.h"
#include "plan/snapshot/read_snapshot.h"

namespace alicorn::cli {
namespace {

constexpr int kHasChanges = 2;

std::string shown_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

OrError<std::string> read_argument(const std::string& path, std::size_t most_mebibytes = kMaxFileBytes / kMebibyte) {
  auto text = read_file(path == "-" ? "/dev/stdin" : path, most_mebibytes);
  if (!text) return std::unexpected(fmt::format("Alicorn {}. Check that it is the right file.", text.error()));
  return text;
}

OrError<Snapshot> load_snapshot(const PlanOptions& options) {
  plan::SnapshotOptions reading{.scheduler_namespace = options.client.scheduler_namespace};
  if (!options.current.empty()) {
    auto current = read_argument(options.current);
    if (!current) return std::unexpected(current.error());
    reading.current = std::move(*current);
  }
  const bool live = options.snapshot.empty();
  auto text = live ? take_snapshot(options.client) : read_argument(options.snapshot, plan::kMaxSnapshotMebibytes);
  if (!text) return std::unexpected(text.error() + (live ? " Or give a snapshot with --snapshot FILE." : ""));
  auto snapshot = plan::read_snapshot(std::move(*text), reading);
  if (!snapshot)
    return std::unexpected(describe(snapshot.error(), live ? "The cluster" : shown_name(options.snapshot)));
  return std::move(*snapshot);
}

int refuse_file(const std::vector<ConfigProblem>& problems, const std::string& path) {
  for (const ConfigProblem& problem : problems) fail(escape_controls(describe(problem, shown_name(path))));
  return EXIT_FAILURE;
}

std::string plan_text(const ChangePlan& plan, const PlanOptions& options) {
  if (!options.client.wants_json()) return change_plan_report(plan, Terminal::style(), options.in_full);
  std::string compact;
  api::append_json(api::change_plan_json(plan), compact);
  return indented_json(to_value(JsonDocument(compact).root()));
}

}  // namespace

int show_plan(const PlanOptions& options) {
  const OrError<std::string> text = read_argument(options.file);
  if (!text) return fail(escape_controls(text.error()));
  // The file is checked first, since reading the cluster may take a while.
  const Review review = review_file(*text);
  if (!review.errors.empty()) return refuse_file(review.errors, options.file);
  const OrError<Snapshot> snapshot = load_snapshot(options);
  if (!snapshot) return fail(escape_controls(snapshot.error()));
  const auto proposed = load_file(*text, snapshot->configuration->sources, snapshot->configuration.get());
  if (!proposed) return refuse_file(proposed.error(), options.file);

  ChangePlan plan = plan::make_plan(*snapshot, proposed->configuration);
  for (const ConfigProblem& warning : review.warnings)
    plan.notes.push_back(describe(warning, shown_name(options.file)));
  plan.notes.insert(plan.notes.end(), proposed->warnings.begin(), proposed->warnings.end());

  Terminal out;
  out.write(plan_text(plan, options));
  if (const auto written = out.outcome(); !written) return fail(written.error());
  return options.detailed_exit_code && plan.has_changes() ? kHasChanges : EXIT_SUCCESS;
}

}  // namespace alicorn::cli
