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
  std::string workload;  // Empty if `nodes` and `pods` are given instead.
  std::string nodes;
  std::string pods;
  std::vector<std::string> queues;
  bool all_at_once = false;
  std::optional<std::int64_t> seed;
  Duration until = sim::kLongestTime;
  Duration default_duration = std::chrono::hours(1);
  std::string output = "text";
  std::string report;
};

}  // namespace alicorn::cli
