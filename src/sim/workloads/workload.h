#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <vector>

#include "config/problems.h"
#include "model/node.h"
#include "sim/job.h"

namespace alicorn::sim {

constexpr std::int64_t kMostNodes = 100'000;
constexpr std::int64_t kMostPods = 10'000'000;
// Of any time in a workload, and of a run. Two of them still fit in an Instant.
constexpr Duration kLongestTime = std::chrono::days(36'500);
// Of a node that does not say: the kubelet's default.
constexpr Amount kDefaultPodsPerNode = 110;

// What sets one job apart from its template. It is small, since there may be millions.
struct Submission {
  std::string id;
  Duration at{};
  Duration worker_runs_for{};
  std::uint32_t job_template = 0;
  int workers = 1;
};

struct Jobs {
  std::vector<Job> templates;
  std::vector<Submission> submissions;  // In order of time, with distinct ids.
};

struct Workload {
  std::vector<NodeSpec> nodes;
  Jobs jobs;
};

// What a reader made of a text, or its faults in line order.
template <typename Value>
using Read = std::expected<Value, std::vector<ConfigProblem>>;

}  // namespace alicorn::sim
