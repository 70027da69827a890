#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "config/problems.h"
#include "model/node.h"
#include "sim/job.h"

namespace alicorn::sim {

constexpr std::int64_t kMostNodes = 100'000;
constexpr std::int64_t kMostPods = 10'000'000;
constexpr std::int64_t kMostWorkers = 100'000;  // Of one job.
// The longest time in a workload, and the longest run. Two such times still fit in an Instant.
constexpr Duration kLongestTime = std::chrono::days(36'500);
constexpr const char* kGpuResource = "nvidia.com/gpu";
// A node that sets no pod count has the kubelet's default.
constexpr Amount kDefaultPodsPerNode = 110;

// What sets one job apart from its template. It is small, since there may be millions.
struct Submission {
  std::string id;
  Duration at{};
  Duration worker_runs_for{};
  Duration limit{};  // Zero for none.
  std::uint32_t job_template = 0;
  int workers = 1;
};

struct Jobs {
  std::vector<Job> templates;
  std::vector<Submission> submissions;  // Sorted by time. The ids are distinct.
};

struct Workload {
  std::vector<NodeSpec> nodes;
  Jobs jobs;
  std::vector<std::string> levels;  // Node labels, widest first.
};

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// A reader of rows stops after this many problems.
constexpr std::size_t kMostFaultsShown = 10;

// The value that a reader made of a text, or the text's problems in line order.
template <typename Value>
using Read = std::expected<Value, std::vector<ConfigProblem>>;

}  // namespace alicorn::sim
