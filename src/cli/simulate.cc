#include "cli/simulate.h"

#include <CLI/CLI.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "base/time.h"
#include "cli/simulation/options.h"
#include "cli/simulation/run_simulation.h"
#include "sim/workloads/workload.h"

namespace alicorn::cli {
namespace {

constexpr const char* kSimulateExamples = R"(Examples:
  alicorn simulate workload.yaml --queues queues.yaml
  alicorn simulate workload.yaml --queues before.yaml --queues after.yaml --report out.html
  alicorn simulate --nodes nodes.csv --pods pods.csv --all-at-once -o json
  alicorn simulate --swf log.swf.gz --jobs-out jobs.csv
  alicorn simulate --nodes nodes.csv --sacct history.txt)";

CLI::Option* add_simulated_time(CLI::App& command, const std::string& name, Duration& time, const std::string& help) {
  const auto read = [name, &time](const std::string& text) {
    time = parse_duration(text).value_or(Duration::min());
    if (time >= Duration::zero() && time <= sim::kLongestTime) return;
    throw CLI::ValidationError(name, "write a time of up to 100 years in s, m or h, such as 90s or 1h30m");
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

}  // namespace

Action declare_simulate(CLI::App& command) {
  const auto options = std::make_shared<SimulateOptions>();
  command.description("Replay a workload against queue files, and compare them");
  auto* workload = command.add_option("WORKLOAD", options->workload, "Node pools and jobs, in YAML")->type_name("");
  auto* nodes = command.add_option("--nodes", options->nodes, "Nodes, in CSV")->type_name("FILE")->excludes(workload);
  auto* pods = command.add_option("--pods", options->pods, "Pods, in CSV")->type_name("FILE")->needs(nodes);
  auto* swf = command.add_option("--swf", options->swf, "Nodes and jobs, in the Standard Workload Format")
                  ->type_name("FILE")
                  ->excludes(workload, nodes);
  auto* sacct = command.add_option("--sacct", options->sacct, "Jobs, from sacct --parsable2")
                    ->type_name("FILE")
                    ->needs(nodes)
                    ->excludes(pods);
  command
      .add_option("--queues", options->queues, "A file that validate takes. Repeat it to compare (default: no limits)")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_flag("--all-at-once", options->all_at_once, "Submit every job at the start");
  command.add_flag("--ignore-limits", options->ignore_limits, "Hide the jobs' limits on run time from the scheduler");
  command.add_option("--seed", options->seed, "Replace the workload's seed")
      ->type_name("N")
      ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description(""))
      ->excludes(pods, swf, sacct);
  add_simulated_time(command, "--until", options->until, "Stop at this simulated time");
  add_simulated_time(command, "--default-duration", options->default_duration,
                     "How long a pod runs if its row does not say (default: 1h)")
      ->needs(pods);
  command.add_option("-o,--output", options->output, "The format of what it prints (default: text)")
      ->check(CLI::IsMember({"text", "json"}));
  command.add_option("--report", options->report, "Also write a page with charts")->type_name("FILE.html");
  command.add_option("--jobs-out", options->jobs_out, "Also write when each job came, started and ended")
      ->type_name("FILE.csv");
  command.callback([options, workload, pods, swf, sacct] {
    if (workload->empty() && pods->empty() && swf->empty() && sacct->empty()) {
      throw CLI::RequiredError("WORKLOAD, --swf, or --nodes with --pods or --sacct,");
    }
    if (!options->jobs_out.empty() && options->queues.size() > 1) {
      throw CLI::ValidationError("--jobs-out", "it holds one run, so give --queues once");
    }
  });
  command.footer(kSimulateExamples);
  return [options] { return run_simulation(*options); };
}

}  // namespace alicorn::cli
