#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "sim/replay/series.h"

// What a replay found. docs/simulate.md defines each figure.
namespace alicorn::sim {

// Percentiles are by nearest rank, so each is a time that occurred.
struct Percentiles {
  Duration p50{};
  Duration p90{};
  Duration p99{};
  Duration max{};
};

// Sorts the times. Unset if there are none.
std::optional<Percentiles> percentiles_of(std::vector<Duration>& times);

// A queue's outcome includes the queues below it. Placeholders count only in `used`.
struct QueueOutcome {
  std::string path;
  bool is_leaf = true;
  ResourceMap guaranteed;

  std::int64_t jobs = 0;
  std::int64_t pods_started = 0;
  std::int64_t pods_never_started = 0;
  std::optional<Percentiles> wait;  // The waits of the pods that started.
  Duration below_guarantee{};
  std::int64_t preempted_pods = 0;
  SortedMap<double> work_lost;  // Units times seconds. Under `pods` it is the time that the pods had run.

  std::int64_t gangs = 0;
  std::int64_t gangs_started = 0;
  std::int64_t gangs_timed_out = 0;
  std::int64_t gang_restarts = 0;
  std::optional<Percentiles> gang_start;

  Series waiting_pods;
  SortedMap<Series> used;
};

struct ResourceOutcome {
  std::string name;
  double capacity = 0;
  Series used;      // Placeholders included.
  double held = 0;  // The amount that placeholders held. This and `work_lost` are in units times seconds.
  double work_lost = 0;
};

// Jobs that had the same problem.
struct JobProblem {
  std::string first_job;
  std::int64_t jobs = 0;
  std::string cause;  // The cause for the first job.
};

struct JobCounts {
  std::int64_t submitted = 0;
  std::int64_t finished = 0;
  std::int64_t failed = 0;
  std::int64_t rejected = 0;

  std::int64_t unfinished() const { return submitted - finished - failed - rejected; }
};

// A gang starts with the last pod of its minimum, and any other job with its first pod.
struct JobTimes {
  std::string id;
  Duration submit{};
  std::optional<Duration> start;  // The first, if it had to start over.
  std::optional<Duration> end;    // Only if it finished.
};

// How the estimates for a sample of the jobs that had to wait compare with their first pod's start.
struct EstimateOutcome {
  std::int64_t jobs_that_waited = 0;
  std::int64_t sampled = 0;
  std::int64_t estimated = 0;        // For the others there was no telling.
  std::optional<Percentiles> error;  // Early or late, of the estimated jobs that started.
};

struct ReplayOutcome {
  Duration makespan{};
  bool cut_short = false;  // The replay was stopped before its end.
  JobCounts jobs;
  std::optional<double> mean_bounded_slowdown;  // Of the jobs that finished.
  std::optional<Duration> longest_wait;         // Of the jobs that started.
  std::vector<JobTimes> job_times;              // In the order of submission. Empty unless they were asked for.
  EstimateOutcome estimates;
  std::vector<ResourceOutcome> resources;  // The resources that nodes have, sorted by name.
  std::vector<QueueOutcome> queues;        // The root and the queues that had jobs, each just before its subtree.
  std::vector<JobProblem> rejections;      // Grouped by requested queue. Only the few largest groups are kept.
  std::vector<JobProblem> stuck;           // Grouped by queue in the same way. Empty if the replay was cut short.

  // Returns the share of a resource's capacity over the whole run. `work` is in units times seconds.
  double share_of(const ResourceOutcome& resource, double work) const {
    return makespan == Duration::zero() ? 0 : work / (resource.capacity * seconds_in(makespan));
  }
};

}  // namespace alicorn::sim
