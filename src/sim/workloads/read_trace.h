#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/workloads/workload.h"

// The CSV files of docs/simulate.md. A problem's line is its row.
namespace alicorn::sim {

struct TraceNodes {
  std::vector<NodeSpec> nodes;
  std::vector<std::string> unread_columns;
};

struct TracePods {
  Jobs jobs;  // One job for each pod. The first comes at time 0.
  std::vector<std::string> unread_columns;
  std::int64_t without_duration = 0;
};

Read<TraceNodes> read_nodes_csv(std::string_view text);
Read<TracePods> read_pods_csv(std::string_view text, Duration default_duration = std::chrono::hours(1));

}  // namespace alicorn::sim
