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

// By nearest rank, so each is a time that occurred.
struct Percentiles {
  Duration p50{};
  Duration p90{};
  Duration p99{};
  Duration max{};
};

// It includes the queues below. Placeholders count only in `used`.
struct QueueOutcome {
  std::string path;
  bool is_leaf = true;
  ResourceMap guaranteed;

  std::int64_t jobs = 0;
  std::int64_t pods_started = 0;
  std::int64_t pods_never_started = 0;
  std::optional<Percentiles> wait;  // Of the pods that started.
  Duration below_guarantee{};
  std::int64_t preempted_pods = 0;
  SortedMap<double> work_lost;  // Units times seconds. Under `pods` it is the time that the pods had run.

  std::int64_t gangs = 0;
  std::int64_t gangs_started = 0;
  std::int64_t gangs_timed_out = 0;
  std::optional<Percentiles> gang_start;

  Series waiting_pods;
  SortedMap<Series> used;
};

struct ResourceOutcome {
  std::string name;
  double capacity = 0;
  Series used;      // Placeholders included.
  double held = 0;  // By placeholders. Units times seconds, like the next.
  double work_lost = 0;
};

// Jobs that had the same trouble.
struct Trouble {
  std::string first_job;
  std::int64_t jobs = 0;
  std::string cause;  // The first job's.
};

struct JobCounts {
  std::int64_t submitted = 0;
  std::int64_t finished = 0;
  std::int64_t failed = 0;
  std::int64_t rejected = 0;

  std::int64_t unfinished() const { return submitted - finished - failed - rejected; }
};

struct Outcome {
  Duration makespan{};
  bool cut_short = false;  // It was stopped, with more to happen.
  JobCounts jobs;
  std::vector<ResourceOutcome> resources;  // Those that nodes have, by name.
  std::vector<QueueOutcome> queues;        // The root, and those that had jobs. Each comes just before its subtree.
  std::vector<Trouble> rejections;         // By the queue that they asked for. Most jobs first, a few at most.
  std::vector<Trouble> stuck;              // By queue, likewise. None if it was cut short.

  // Of an amount in units times seconds.
  double share_of(const ResourceOutcome& resource, double work) const {
    return makespan == Duration::zero() ? 0 : work / (resource.capacity * seconds_in(makespan));
  }
};

}  // namespace alicorn::sim
