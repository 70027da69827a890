#include "cli/simulation/results_json.h"

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "api/json.h"
#include "cli/reports/json_text.h"

namespace alicorn::cli {
namespace {

// Rounds to six decimals, since further digits would only show the order in which a sum was taken.
double rounded(double number) { return std::round(number * 1e6) / 1e6; }

double rounded_seconds(Duration time) { return rounded(sim::seconds_in(time)); }

boost::json::object percentiles_json(const sim::Percentiles& times) {
  return {{"p50", rounded_seconds(times.p50)},
          {"p90", rounded_seconds(times.p90)},
          {"p99", rounded_seconds(times.p99)},
          {"max", rounded_seconds(times.max)}};
}

boost::json::object queue_json(const sim::QueueOutcome& queue) {
  boost::json::object used;
  for (const auto& [resource, series] : queue.used) used[resource] = rounded(series.integral);
  boost::json::object lost;
  for (const auto& [resource, work] : queue.work_lost) lost[resource] = rounded(work);
  return api::Fields()
      .always("path", queue.path)
      .always("isLeaf", queue.is_leaf)
      .always("guaranteed", queue.guaranteed)
      .always("jobs", queue.jobs)
      .always("podsStarted", queue.pods_started)
      .always("podsNeverStarted", queue.pods_never_started)
      .unless_empty("waitSeconds", api::part_if_set(queue.wait, percentiles_json))
      .always("belowGuaranteeSeconds", rounded_seconds(queue.below_guarantee))
      .always("podsPreempted", queue.preempted_pods)
      .always("usedResourceSeconds", std::move(used))
      .always("lostResourceSeconds", std::move(lost))
      .always("gangs", queue.gangs)
      .always("gangsStarted", queue.gangs_started)
      .always("gangsTimedOut", queue.gangs_timed_out)
      .always("gangRestarts", queue.gang_restarts)
      .unless_empty("gangStartSeconds", api::part_if_set(queue.gang_start, percentiles_json))
      .take();
}

boost::json::object job_problem_json(const sim::JobProblem& problem) {
  return {{"firstJob", problem.first_job}, {"jobs", problem.jobs}, {"cause", problem.cause}};
}

boost::json::object resources_json(const sim::ReplayOutcome& outcome) {
  boost::json::object resources;
  for (const sim::ResourceOutcome& resource : outcome.resources) {
    const auto share = [&](double work) { return rounded(outcome.share_of(resource, work)); };
    resources[resource.name] = boost::json::object{{"capacity", resource.capacity},
                                                   {"meanUse", share(resource.used.integral)},
                                                   {"peakUse", rounded(resource.used.peak / resource.capacity)},
                                                   {"placeholders", share(resource.held)},
                                                   {"workLost", share(resource.work_lost)}};
  }
  return resources;
}

boost::json::object job_counts_json(const sim::JobCounts& jobs) {
  return {{"submitted", jobs.submitted},
          {"finished", jobs.finished},
          {"failed", jobs.failed},
          {"rejected", jobs.rejected},
          {"unfinished", jobs.unfinished()}};
}

boost::json::object estimates_json(const sim::EstimateOutcome& estimates) {
  return api::Fields()
      .always("jobsThatWaited", estimates.jobs_that_waited)
      .always("sampled", estimates.sampled)
      .always("estimated", estimates.estimated)
      .unless_empty("errorSeconds", api::part_if_set(estimates.error, percentiles_json))
      .take();
}

boost::json::object run_json(const SimulationRun& run) {
  const sim::ReplayOutcome& outcome = run.outcome;
  return api::Fields()
      .always("queueFile", run.name)
      .always("makespanSeconds", rounded_seconds(outcome.makespan))
      .always("cutShort", outcome.cut_short)
      .always("jobs", job_counts_json(outcome.jobs))
      .always("meanBoundedSlowdown", api::part_if_set(outcome.mean_bounded_slowdown, rounded))
      .always("longestWaitSeconds", api::part_if_set(outcome.longest_wait, rounded_seconds))
      .always("estimates", estimates_json(outcome.estimates))
      .always("resources", resources_json(outcome))
      .always("queues", api::each_part(outcome.queues, queue_json))
      .always("rejected", api::each_part(outcome.rejections, job_problem_json))
      .always("stuck", api::each_part(outcome.stuck, job_problem_json))
      .take();
}

}  // namespace

std::string simulation_json(const SimulationResults& results) {
  return indented_json(api::Fields()
                           .always("version", 1)
                           .always("nodes", results.nodes)
                           .always("jobs", results.jobs)
                           .always("allAtOnce", results.all_at_once)
                           .always("runs", api::each_part(results.runs, run_json))
                           .take());
}

}  // namespace alicorn::cli
