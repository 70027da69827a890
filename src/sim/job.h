#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/resource_map.h"
#include "base/time.h"
#include "config/access.h"
#include "model/gang.h"
#include "model/node_filter.h"

namespace alicorn::sim {

struct PodTemplate {
  ResourceMap requests;  // The resource `pods` is left out.
  NodeFilterSpec node_filter;
};

struct GangPolicy {
  GangStyle style = GangStyle::Soft;
  Duration timeout = std::chrono::minutes(15);
};

// One application. A driver, as in Spark, creates the workers once it runs, and ends with the last of them.
struct Job {
  std::string id;  // Unique among the jobs that have not ended.
  std::string namespace_name;
  std::string queue;  // If it is empty, the placement rules choose.
  User user;
  std::optional<PodTemplate> driver;
  PodTemplate worker;
  int workers = 1;  // At least one.
  Duration worker_runs_for{};
  std::int32_t priority = 0;
  std::optional<GangPolicy> gang;  // The gang is the driver and all workers.
};

}  // namespace alicorn::sim
