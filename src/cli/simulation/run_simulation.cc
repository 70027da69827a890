#include "cli/simulation/run_simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <expected>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/escape_controls.h"
#include "cli/client/terminal.h"
#include "cli/command.h"
#include "cli/reports/style.h"
#include "cli/simulation/inputs.h"
#include "cli/simulation/jobs_csv.h"
#include "cli/simulation/progress_line.h"
#include "cli/simulation/report_page.h"
#include "cli/simulation/results_json.h"
#include "cli/simulation/summary.h"
#include "sim/replay/replay.h"

namespace alicorn::cli {
namespace {

// A few seconds.
constexpr std::int64_t kEstimateWork = 200'000;

SimulationResults replay_all(const SimulationInputs& inputs, const SimulateOptions& options) {
  SimulationResults results = {.nodes = std::ssize(inputs.workload.nodes),
                               .jobs = std::ssize(inputs.workload.jobs.submissions),
                               .all_at_once = options.all_at_once};
  ProgressLine progress;
  const auto show_progress = [&](const Engine& /*engine*/, Duration now, const sim::JobCounts& jobs) {
    progress.update([&] {
      return fmt::format("Run {} of {}: {} of {} jobs ended, at {}", results.runs.size() + 1, inputs.queues.size(),
                         jobs.submitted - jobs.unfinished(), results.jobs, brief_duration(now));
    });
  };
  for (const auto& [name, configuration] : inputs.queues) {
    results.runs.push_back({name, sim::replay(inputs.workload, configuration,
                                              {.all_at_once = options.all_at_once,
                                               .ignores_limits = options.ignore_limits,
                                               .keeps_job_times = !options.jobs_out.empty(),
                                               .until = options.until,
                                               .estimate_work = kEstimateWork,
                                               .after_step = show_progress})});
  }
  return results;
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code missing;
  return std::filesystem::equivalent(one, other, missing);
}

std::string cannot_write(const std::string& path) {
  return escape_controls(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

// Checks before a long run that its files can be written. Appending leaves earlier ones intact.
std::expected<void, std::string> check_outputs(const SimulateOptions& options) {
  std::vector<std::string> inputs = options.queues;
  inputs.insert(inputs.end(), {options.workload, options.nodes, options.pods, options.swf, options.sacct});
  for (const auto& [path, title] : {std::pair(options.report, "report"), std::pair(options.jobs_out, "file of jobs")}) {
    if (path.empty()) continue;
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return is_same_file(input, path); })) {
      return std::unexpected(fmt::format("The {} would replace one of the inputs. Give it another name.", title));
    }
    if (!std::ofstream(path, std::ios::app)) return std::unexpected(cannot_write(path));
  }
  if (!is_same_file(options.report, options.jobs_out)) return {};
  return std::unexpected("--report and --jobs-out name the same file. Give one another name.");
}

bool write_output(const std::string& path, const std::string& text) {
  return !(std::ofstream(path) << text << std::flush).fail();
}

}  // namespace

int run_simulation(const SimulateOptions& options) {
  const SimulationInputs inputs = read_simulation_inputs(options);
  for (const std::string& error : inputs.errors) fail(escape_controls(error));
  if (!inputs.errors.empty()) return EXIT_FAILURE;
  for (const std::string& note : inputs.notes) fmt::print(stderr, "{}\n", escape_controls(note));

  if (const auto writable = check_outputs(options); !writable) return fail(writable.error());

  const SimulationResults results = replay_all(inputs, options);
  Terminal terminal;
  terminal.write(options.output == "json" ? simulation_json(results) : simulation_text(results));
  if (!options.report.empty() && !write_output(options.report, simulation_page(results))) {
    return fail(cannot_write(options.report));
  }
  if (!options.jobs_out.empty() && !write_output(options.jobs_out, jobs_csv(results.runs.front().outcome.job_times))) {
    return fail(cannot_write(options.jobs_out));
  }
  return terminal.outcome() ? EXIT_SUCCESS : fail(terminal.outcome().error());
}

}  // namespace alicorn::cli
