#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "sim/workloads/workload.h"

namespace alicorn::cli {

struct SimulateOptions {
  // One of these four gives the jobs. `pods` and `sacct` come with `nodes`.
  std::string workload;
  std::string pods;
  std::string swf;
  std::string sacct;
  std::string nodes;
  std::vector<std::string> queues;
  bool all_at_once = false;
  bool ignore_limits = false;
  std::optional<std::int64_t> seed;
  Duration until = sim::kLongestTime;
  Duration default_duration = std::chrono::hours(1);
  std::string output = "text";
  std::string report;
  std::string jobs_out;
};

}  // namespace alicorn::cli
