#include "cli/simulation/run_simulation.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

#include "base/escape_controls.h"
#include "cli/client/terminal.h"
#include "cli/command.h"
#include "cli/reports/style.h"
#include "cli/simulation/inputs.h"
#include "cli/simulation/progress_line.h"
#include "cli/simulation/report_page.h"
#include "cli/simulation/results_json.h"
#include "cli/simulation/summary.h"
#include "sim/replay/replay.h"

namespace alicorn::cli {
namespace {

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
    results.runs.push_back(
        {name, sim::replay(inputs.workload, configuration,
                           {.all_at_once = options.all_at_once, .until = options.until, .after_step = show_progress})});
  }
  return results;
}

bool report_is_an_input(const SimulateOptions& options) {
  std::vector<std::string> inputs = options.queues;
  inputs.insert(inputs.end(), {options.workload, options.nodes, options.pods});
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(input, options.report, missing)) return true;
  }
  return false;
}

int fail_to_write_report(const std::string& path) {
  return fail(escape_controls(fmt::format("cannot write {}: {}", path, std::strerror(errno))));
}

}  // namespace

int run_simulation(const SimulateOptions& options) {
  const SimulationInputs inputs = read_simulation_inputs(options);
  for (const std::string& error : inputs.errors) fail(escape_controls(error));
  if (!inputs.errors.empty()) return EXIT_FAILURE;
  for (const std::string& note : inputs.notes) fmt::print(stderr, "{}\n", escape_controls(note));

  const bool wants_report = !options.report.empty();
  if (report_is_an_input(options)) return fail("The report would replace one of the inputs. Give it another name.");
  // Checks that the report is writable before a long run. Appending leaves an earlier report intact.
  if (wants_report && !std::ofstream(options.report, std::ios::app)) return fail_to_write_report(options.report);

  const SimulationResults results = replay_all(inputs, options);
  Terminal terminal;
  terminal.write(options.output == "json" ? simulation_json(results) : simulation_text(results));
  if (wants_report && !(std::ofstream(options.report) << simulation_page(results) << std::flush)) {
    return fail_to_write_report(options.report);
  }
  return terminal.outcome() ? EXIT_SUCCESS : fail(terminal.outcome().error());
}

}  // namespace alicorn::cli
