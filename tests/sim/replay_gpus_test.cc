#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "sim/audited_replay.h"
#include "sim/faults_of.h"
#include "sim/workloads/read_trace.h"

namespace alicorn::sim {
namespace {

std::string queues_with(std::string_view partition_keys, std::string_view queue_keys = "") {
  return fmt::format(
      "partitions: [{{name: default, {} queues: [{{name: root, submitacl: '*', queues: [{{name: small, {}}}, {{name: "
      "large}}]}}]}}]",
      partition_keys, queue_keys);
}

const Series& gpus_used_in(const ReplayOutcome& outcome) {
  return std::ranges::find(outcome.resources, kGpuResource, &ResourceOutcome::name)->used;
}

// Notebooks take about half of the GPUs, one each.
TEST(ReplayGpus, LargeJobsFindWholeNodesInAHalfEmptyClusterUnlessThePolicySpreads) {
  const auto median_wait = [](std::uint64_t seed, std::string_view policy) {
    const Workload workload = read_workload(R"(version: 1
nodes: [{name: gpu, count: 12, resources: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}]
jobs:
  - {name: notebook, count: 400, every: 8m, queue: root.small,
     workers: {duration: 2h..8h, resources: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  - {name: tuning, count: 11, start: 6h, every: 4h, arrivals: regular, queue: root.large,
     workers: {duration: 2h, resources: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}})",
                                            seed)
                                  .value();
    return queue_in(replay(workload, load_file(queues_with(policy)).value().configuration, {}), "root.large").wait->p50;
  };
  for (std::uint64_t seed = 0; seed < 10; ++seed) EXPECT_EQ(median_wait(seed, ""), Duration::zero()) << seed;
  EXPECT_GT(median_wait(0, "nodesortpolicy: {type: fair},"), std::chrono::hours(1));
}

constexpr std::string_view kParts = R"(version: 2
nodes: [{name: n, resources: {cpu: 64, nvidia.com/gpu: 2}}]
jobs:
  - {name: part, queue: root.small, workers: {count: 3, duration: 1h, gpuMilli: 600, resources: {nvidia.com/gpu: 1}}}
  - {name: rest, queue: root.small, start: 1s, workers: {count: 2, duration: 30m, gpuMilli: 400, resources: {nvidia.com/gpu: 1}}})";

// Three parts of 600 would fit in two GPUs only if the node's thousandths were pooled.
TEST(ReplayGpus, APartStaysOnOneGpuAndCountsForWhatItIs) {
  const ReplayOutcome outcome = audited_replay(kParts, queues_with(""));
  EXPECT_EQ(outcome.makespan, std::chrono::hours(2));
  EXPECT_DOUBLE_EQ(gpus_used_in(outcome).peak, 2);
  EXPECT_DOUBLE_EQ(gpus_used_in(outcome).integral, (3 * 0.6 * 3600) + (2 * 0.4 * 1800));
}

TEST(ReplayGpus, AQuotaCountsAPartAsOneGpu) {
  EXPECT_DOUBLE_EQ(gpus_used_in(audited_replay(kParts, queues_with("", "resources: {max: {nvidia.com/gpu: 1}}"))).peak,
                   0.6);
}

TEST(ReplayGpus, GangsTakeWholeGpusBesideThePartsOfOthers) {
  const ReplayOutcome outcome = audited_replay(R"(version: 2
nodes: [{name: n, count: 2, resources: {cpu: 64, nvidia.com/gpu: 2}}]
jobs:
  - {name: part, queue: root.small, gang: hard, workers: {count: 2, duration: 1h, gpuMilli: 500, resources: {nvidia.com/gpu: 1}}}
  - {name: spark, queue: root.large, start: 1m, gang: hard, workers: {duration: 1h, resources: {nvidia.com/gpu: 1}}}
  - {name: train, queue: root.large, start: 2m, gang: pod-group, workers: {duration: 1h, resources: {nvidia.com/gpu: 2}}})",
                                               queues_with(""));
  EXPECT_EQ(fates_in(outcome), std::tuple(3, 0, 0, 0));
  EXPECT_EQ(outcome.longest_wait, Duration::zero());
}

TEST(ReplayGpus, APartIsOfOneGpuAndNeedsVersion2) {
  const auto faults = [](int version, int gpus) {
    return faults_of(read_workload(
        fmt::format("version: {}\nnodes: [{{name: n, resources: {{cpu: 1}}}}]\n"
                    "jobs: [{{name: j, workers: {{duration: 1h, gpuMilli: 250, resources: {{nvidia.com/gpu: {}}}}}}}]",
                    version, gpus)));
  };
  EXPECT_THAT(faults(2, 1), testing::IsEmpty());
  EXPECT_THAT(faults(2, 2), testing::ElementsAre(testing::HasSubstr("Set nvidia.com/gpu: 1")));
  EXPECT_THAT(faults(1, 1), testing::ElementsAre(testing::HasSubstr("version")));
}

TEST(ReplayGpus, ATraceGivesAPartOnlyToAPodWithOneGpu) {
  const TracePods pods = read_pods_csv("cpu,num_gpu,gpu_milli\n1,1,460\n1,1,1000\n1,0,0\n1,4,1000\n1,1,\n").value();
  std::vector<int> parts;
  parts.reserve(pods.jobs.submissions.size());
  for (const Submission& pod : pods.jobs.submissions) parts.push_back(pods.jobs.templates[pod.job_template].gpu_part);
  EXPECT_THAT(parts, testing::ElementsAre(460, 0, 0, 0, 0));
}

}  // namespace
}  // namespace alicorn::sim
