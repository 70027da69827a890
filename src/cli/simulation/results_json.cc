#include "cli/simulation/results_json.h"

#include <cmath>
#include <optional>
#include <vector>

#include "cli/reports/json.h"

namespace alicorn::cli {
namespace {

// Rounds to six decimals, since further digits would only show the order in which a sum was taken.
Json rounded_json(double number) { return Json::of_number(std::round(number * 1e6) / 1e6); }

Json seconds_json(Duration time) { return rounded_json(sim::seconds_in(time)); }

template <typename Item, typename Convert>
Json list_json(const std::vector<Item>& items, Convert convert) {
  std::vector<Json> converted;
  converted.reserve(items.size());
  for (const Item& item : items) converted.push_back(convert(item));
  return Json::of_items(converted);
}

Json percentiles_json(const std::optional<sim::Percentiles>& times) {
  if (!times) return {};
  return Json::of_members({{"p50", seconds_json(times->p50)},
                           {"p90", seconds_json(times->p90)},
                           {"p99", seconds_json(times->p99)},
                           {"max", seconds_json(times->max)}});
}

Json queue_json(const sim::QueueOutcome& queue) {
  Json::Members used;
  for (const auto& [resource, series] : queue.used) used.emplace_back(resource, rounded_json(series.integral));
  Json::Members lost;
  for (const auto& [resource, work] : queue.work_lost) lost.emplace_back(resource, rounded_json(work));
  return Json::of_members({{"path", Json::of_text(queue.path)},
                           {"isLeaf", Json::of_bool(queue.is_leaf)},
                           {"guaranteed", Json::of_resources(queue.guaranteed)},
                           {"jobs", Json::of_integer(queue.jobs)},
                           {"podsStarted", Json::of_integer(queue.pods_started)},
                           {"podsNeverStarted", Json::of_integer(queue.pods_never_started)},
                           {"waitSeconds", percentiles_json(queue.wait)},
                           {"belowGuaranteeSeconds", seconds_json(queue.below_guarantee)},
                           {"podsPreempted", Json::of_integer(queue.preempted_pods)},
                           {"usedResourceSeconds", Json::of_members(used)},
                           {"lostResourceSeconds", Json::of_members(lost)},
                           {"gangs", Json::of_integer(queue.gangs)},
                           {"gangsStarted", Json::of_integer(queue.gangs_started)},
                           {"gangsTimedOut", Json::of_integer(queue.gangs_timed_out)},
                           {"gangStartSeconds", percentiles_json(queue.gang_start)}});
}

Json job_problem_json(const sim::JobProblem& problem) {
  return Json::of_members({{"firstJob", Json::of_text(problem.first_job)},
                           {"jobs", Json::of_integer(problem.jobs)},
                           {"cause", Json::of_text(problem.cause)}});
}

Json resources_json(const sim::Outcome& outcome) {
  Json::Members resources;
  for (const sim::ResourceOutcome& resource : outcome.resources) {
    const auto share = [&](double work) { return rounded_json(outcome.share_of(resource, work)); };
    resources.emplace_back(resource.name,
                           Json::of_members({{"capacity", Json::of_number(resource.capacity)},
                                             {"meanUse", share(resource.used.integral)},
                                             {"peakUse", rounded_json(resource.used.peak / resource.capacity)},
                                             {"placeholders", share(resource.held)},
                                             {"workLost", share(resource.work_lost)}}));
  }
  return Json::of_members(resources);
}

Json run_json(const SimulationRun& run) {
  const sim::Outcome& outcome = run.outcome;
  return Json::of_members({{"queueFile", Json::of_text(run.name)},
                           {"makespanSeconds", seconds_json(outcome.makespan)},
                           {"cutShort", Json::of_bool(outcome.cut_short)},
                           {"jobs", Json::of_members({{"submitted", Json::of_integer(outcome.jobs.submitted)},
                                                      {"finished", Json::of_integer(outcome.jobs.finished)},
                                                      {"failed", Json::of_integer(outcome.jobs.failed)},
                                                      {"rejected", Json::of_integer(outcome.jobs.rejected)},
                                                      {"unfinished", Json::of_integer(outcome.jobs.unfinished())}})},
                           {"resources", resources_json(outcome)},
                           {"queues", list_json(outcome.queues, queue_json)},
                           {"rejected", list_json(outcome.rejections, job_problem_json)},
                           {"stuck", list_json(outcome.stuck, job_problem_json)}});
}

}  // namespace

std::string simulation_json(const SimulationResults& results) {
  return Json::of_members({{"version", Json::of_integer(1)},
                           {"nodes", Json::of_integer(results.nodes)},
                           {"jobs", Json::of_integer(results.jobs)},
                           {"allAtOnce", Json::of_bool(results.all_at_once)},
                           {"runs", list_json(results.runs, run_json)}})
      .indented();
}

}  // namespace alicorn::cli
