#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "base/resource_map.h"
#include "base/shared.h"
#include "base/time.h"
#include "config/access.h"
#include "model/gang.h"
#include "model/node_filter.h"
#include "model/topology.h"

namespace alicorn::sim {

struct PodTemplate {
  Shared<ResourceMap> requests;  // The resource `pods` is left out.
  Shared<NodeFilterSpec> node_filter;
};

struct GangPolicy {
  GangStyle style = GangStyle::Soft;
  Duration timeout = std::chrono::minutes(15);
};

struct PodGroupPolicy {
  int min_workers = std::numeric_limits<int>::max();  // A job with fewer needs all that it has.
};

// One application. A driver ends with the last of the workers. As in Spark, it creates them once it runs, but in a pod
// group it is the leader, and is created with them.
struct Job {
  std::string id;  // Unique among the jobs that have not ended.
  std::string namespace_name;
  std::string queue;  // If it is empty, the placement rules choose.
  User user;
  std::optional<PodTemplate> driver;
  PodTemplate worker;
  int gpu_part = 0;  // In thousandths. If set, each worker needs only this much of the one GPU that it asks for.
  int workers = 1;   // At least one.
  Duration worker_runs_for{};
  Duration limit{};  // What its workers declare. Zero for none.
  std::int32_t priority = 0;
  std::optional<GangPolicy> gang;           // With placeholders for the driver and all workers.
  std::optional<PodGroupPolicy> pod_group;  // Never with `gang`.
  Shared<TopologyRequest> topology;         // Of the workers of either kind of gang.

  bool is_gang() const { return gang || pod_group; }
  int min_workers() const { return pod_group ? std::min(workers, pod_group->min_workers) : workers; }
  // The members that a gang cannot do without.
  int minimum() const { return min_workers() + (driver ? 1 : 0); }
};

}  // namespace alicorn::sim
