#include "cli/simulation/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/amounts.h"
#include "base/escape_controls.h"
#include "cli/reports/style.h"

namespace alicorn::cli {
namespace {

using sim::QueueOutcome;

// A table whose first columns name a row's subject and its run. With a single run, the second column is left out.
class ComparingTable {
 public:
  ComparingTable(const SimulationResults& results, std::string subject, const std::vector<std::string>& figures)
      : results_(results) {
    table_.columns.push_back({std::move(subject)});
    if (results.runs.size() > 1) table_.columns.push_back({"QUEUE FILE"});
    for (const std::string& figure : figures) table_.columns.push_back({figure, Align::Right});
  }

  void add(const std::string& subject, std::size_t run, Row figures) {
    if (results_.runs.size() > 1) figures.insert(figures.begin(), results_.runs[run].name);
    figures.insert(figures.begin(), std::exchange(last_subject_, subject) == subject ? "" : subject);
    table_.rows.push_back(std::move(figures));
  }

  SummaryTable take() { return std::move(table_); }

 private:
  const SimulationResults& results_;
  SummaryTable table_;
  std::string last_subject_;
};

std::string percent_text(double share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * share);
}

std::string time_text(Duration time) {
  return time > Duration::zero() && time < std::chrono::seconds(1) ? "<1s" : brief_duration(time);
}

std::string percentile_text(const std::optional<sim::Percentiles>& times, Duration sim::Percentiles::* which) {
  return times ? time_text((*times).*which) : "-";
}

// This takes seconds, since a sum over many pods can overflow a Duration.
std::string pod_time_text(const double* seconds) {
  constexpr double kSecondsPerDay = 86'400;
  if (seconds == nullptr) return "-";
  if (*seconds >= 1000 * kSecondsPerDay) return fmt::format("{:.0f}d", *seconds / kSecondsPerDay);
  return time_text(std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(*seconds)));
}

SummaryTable jobs_table(const SimulationResults& results) {
  SummaryTable table = {.columns = {{"QUEUE FILE"}}};
  for (const char* title : {"MAKESPAN", "FINISHED", "FAILED", "REJECTED", "UNFINISHED"}) {
    table.columns.push_back({title, Align::Right});
  }
  for (const auto& [name, outcome] : results.runs) {
    const sim::JobCounts& jobs = outcome.jobs;
    table.rows.push_back({name, (outcome.cut_short ? ">" : "") + time_text(outcome.makespan),
                          std::to_string(jobs.finished), std::to_string(jobs.failed), std::to_string(jobs.rejected),
                          std::to_string(jobs.unfinished())});
  }
  return table;
}

SummaryTable job_waits_table(const SimulationResults& results) {
  SummaryTable table = {.columns = {{"QUEUE FILE"}}};
  for (const char* title : {"MEAN BOUNDED SLOWDOWN", "LONGEST WAIT", "ESTIMATES", "ERROR P50", "P90"})
    table.columns.push_back({title, Align::Right});
  for (const auto& [name, outcome] : results.runs) {
    table.rows.push_back({name,
                          outcome.mean_bounded_slowdown ? fmt::format("{:.1f}", *outcome.mean_bounded_slowdown) : "-",
                          outcome.longest_wait ? time_text(*outcome.longest_wait) : "-",
                          fmt::format("{} of {}", outcome.estimates.estimated, outcome.estimates.sampled),
                          percentile_text(outcome.estimates.error, &sim::Percentiles::p50),
                          percentile_text(outcome.estimates.error, &sim::Percentiles::p90)});
  }
  return table;
}

SummaryTable resources_table(const SimulationResults& results) {
  ComparingTable table(results, "RESOURCE", {"MEAN USE", "PEAK USE", "PLACEHOLDERS", "WORK LOST"});
  for (std::size_t i = 0; i < results.runs.front().outcome.resources.size(); ++i) {
    for (std::size_t run = 0; run < results.runs.size(); ++run) {
      const sim::ReplayOutcome& outcome = results.runs[run].outcome;
      const sim::ResourceOutcome& resource = outcome.resources[i];
      if (resource.name == kPods) continue;
      const auto share = [&](double work) { return percent_text(outcome.share_of(resource, work)); };
      table.add(resource.name, run,
                {share(resource.used.integral), percent_text(resource.used.peak / resource.capacity),
                 share(resource.held), share(resource.work_lost)});
    }
  }
  return table.take();
}

SummaryTable waits_table(const SimulationResults& results, const std::vector<QueueAcrossRuns>& queues) {
  using sim::Percentiles;
  ComparingTable table(results, "QUEUE",
                       {"PODS", "WAIT P50", "P90", "P99", "BELOW GUARANTEE", "PREEMPTED", "WORK LOST"});
  for (const auto& [path, in_run] : queues) {
    for (std::size_t run = 0; run < in_run.size(); ++run) {
      if (in_run[run] == nullptr) continue;
      const QueueOutcome& queue = *in_run[run];
      const std::int64_t all = queue.pods_started + queue.pods_never_started;
      table.add(path, run,
                {all == queue.pods_started ? std::to_string(all) : fmt::format("{} of {}", queue.pods_started, all),
                 percentile_text(queue.wait, &Percentiles::p50), percentile_text(queue.wait, &Percentiles::p90),
                 percentile_text(queue.wait, &Percentiles::p99),
                 queue.guaranteed.empty() ? "-" : time_text(queue.below_guarantee),
                 std::to_string(queue.preempted_pods), pod_time_text(find_value(queue.work_lost, kPods))});
    }
  }
  return table.take();
}

SummaryTable gangs_table(const SimulationResults& results, const std::vector<QueueAcrossRuns>& queues) {
  using sim::Percentiles;
  ComparingTable table(results, "QUEUE", {"GANGS", "STARTED", "TIMED OUT", "RESTARTS", "START P50", "P90", "MAX"});
  for (const auto& [path, in_run] : queues) {
    for (std::size_t run = 0; run < in_run.size(); ++run) {
      if (in_run[run] == nullptr || in_run[run]->gangs == 0 || !in_run[run]->is_leaf) continue;
      const QueueOutcome& queue = *in_run[run];
      table.add(
          path, run,
          {std::to_string(queue.gangs), std::to_string(queue.gangs_started), std::to_string(queue.gangs_timed_out),
           std::to_string(queue.gang_restarts), percentile_text(queue.gang_start, &Percentiles::p50),
           percentile_text(queue.gang_start, &Percentiles::p90), percentile_text(queue.gang_start, &Percentiles::max)});
    }
  }
  return table.take();
}

std::vector<std::string> remarks_on(const SimulationResults& results) {
  std::vector<std::string> remarks;
  for (const SimulationRun& run : results.runs) {
    const std::string place = results.runs.size() > 1 ? fmt::format(" with {}", run.name) : "";
    const auto add = [&](std::string_view fate, const sim::JobProblem& problem) {
      const std::string others = problem.jobs > 1 ? fmt::format(" and {}", counted(problem.jobs - 1, "other")) : "";
      remarks.push_back(fmt::format("{}{}: {}{}: {}", fate, place, problem.first_job, others, problem.cause));
    };
    for (const sim::JobProblem& problem : run.outcome.rejections) add("Rejected", problem);
    for (const sim::JobProblem& problem : run.outcome.stuck) add("Stuck", problem);
    if (const sim::EstimateOutcome& estimates = run.outcome.estimates; estimates.sampled < estimates.jobs_that_waited) {
      remarks.push_back(fmt::format("Estimates{} are for a sample: {} of the {} jobs that had to wait.", place,
                                    estimates.sampled, estimates.jobs_that_waited));
    }
    if (!run.outcome.cut_short) continue;
    remarks.push_back(fmt::format("Stopped{} at {}, with {} still to come.", place, time_text(run.outcome.makespan),
                                  counted(results.jobs - run.outcome.jobs.submitted, "job")));
  }
  return remarks;
}

}  // namespace

SimulationSummary summarise(const SimulationResults& results) {
  const std::vector<QueueAcrossRuns> queues = queues_across_runs(results);
  SimulationSummary summary = {
      .headline = fmt::format("Replayed {} on {}{}.", counted(results.jobs, "job"), counted(results.nodes, "node"),
                              results.all_at_once ? ", all at once" : ""),
      .tables = {jobs_table(results), job_waits_table(results), resources_table(results), waits_table(results, queues),
                 gangs_table(results, queues)},
      .remarks = remarks_on(results)};
  std::erase_if(summary.tables, [](const SummaryTable& table) { return table.rows.empty(); });
  return summary;
}

std::string simulation_text(const SimulationResults& results) {
  SimulationSummary summary = summarise(results);
  std::string text = summary.headline + '\n';
  for (auto& [columns, rows] : summary.tables) text += '\n' + format_table(columns, std::move(rows));
  if (!summary.remarks.empty()) text += '\n';
  for (const std::string& remark : summary.remarks) text += escape_controls(remark) + '\n';
  return text;
}

}  // namespace alicorn::cli
