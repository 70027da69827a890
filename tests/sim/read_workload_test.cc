#include "sim/workloads/read_workload.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/faults_of.h"

namespace alicorn::sim {
namespace {

using std::chrono::minutes;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSmallWorkload = R"(version: 1
nodes:
  - {name: n, count: 2, resources: {cpu: 4, memory: 1Gi}}
jobs:
  - name: j
    count: 3
    workers: {count: 2, duration: 5m, resources: {cpu: 500m}}
)";

std::string small_workload_with(const std::string& old, const std::string& replacement) {
  return absl::StrReplaceAll(kSmallWorkload, {{old, replacement}});
}

std::vector<std::tuple<Duration, int, Duration>> draws_of(const Workload& workload, std::string_view stem) {
  std::vector<std::tuple<Duration, int, Duration>> draws;
  for (const Submission& job : workload.jobs.submissions) {
    if (job.id.starts_with(stem)) draws.emplace_back(job.at, job.workers, job.worker_runs_for);
  }
  return draws;
}

TEST(ReadWorkload, EveryKeyReachesTheNodesAndJobs) {
  const Workload workload = read_workload(R"(version: 1
nodes:
  - {name: gpu, count: 2, resources: {cpu: 1.5, nvidia.com/gpu: 8}, labels: {zone: a}, taints: [gpu]}
jobs:
  - name: spark
    count: 2
    start: 1m
    every: 10m
    arrivals: regular
    queue: root.etl
    namespace: data
    user: ann
    groups: [staff]
    priority: -5
    gang: hard
    gangTimeout: 2m
    driver: {resources: {memory: 1Ki}}
    workers: {count: 7, duration: 1h, resources: {cpu: 2}, nodeSelector: {zone: a}, tolerations: [gpu]}
)")
                                .value();
  ASSERT_EQ(workload.nodes.size(), 2);
  EXPECT_EQ(workload.nodes[1], (NodeSpec{.name = "gpu-2",
                                         .labels = {{"zone", "a"}},
                                         .taints = {{.key = "gpu"}},
                                         .capacity = {{"nvidia.com/gpu", 8}, {"pods", 110}, {"vcore", 1500}}}));
  const Job& job = workload.jobs.templates.at(0);
  EXPECT_EQ(std::tie(job.queue, job.namespace_name, job.user.name, job.priority),
            std::tuple("root.etl", "data", "ann", -5));
  EXPECT_THAT(job.user.groups, ElementsAre("staff"));
  EXPECT_EQ(job.gang->style, GangStyle::Hard);
  EXPECT_EQ(job.gang->timeout, minutes(2));
  EXPECT_EQ(job.driver->requests, (ResourceMap{{"memory", 1024}}));
  EXPECT_EQ(job.worker.requests, (ResourceMap{{"vcore", 2000}}));
  EXPECT_EQ(job.worker.node_filter, (NodeFilterSpec{.selector = {{"zone", "a"}}, .tolerations = {{.key = "gpu"}}}));
  EXPECT_THAT(draws_of(workload, "spark-"),
              ElementsAre(std::tuple(minutes(1), 7, minutes(60)), std::tuple(minutes(11), 7, minutes(60))));
}

TEST(ReadWorkload, DrawsCoverTheirRangesAndKeepTheirRate) {
  const Workload workload =
      read_workload(absl::StrReplaceAll(kSmallWorkload, {{"count: 3", "count: 4000\n    every: 1m"},
                                                         {"count: 2, duration: 5m", "count: 2..4, duration: 1m..2m"}}))
          .value();
  std::set<int> counts;
  for (const auto& [at, workers, runs_for] : draws_of(workload, "j-")) {
    counts.insert(workers);
    ASSERT_EQ(runs_for, std::clamp<Duration>(runs_for, minutes(1), minutes(2)));
  }
  EXPECT_THAT(counts, ElementsAre(2, 3, 4));
  EXPECT_NEAR(static_cast<double>(workload.jobs.submissions.back().at / minutes(1)), 4000, 200);
}

TEST(ReadWorkload, AStreamDependsOnTheSeedAndOnNoOtherStream) {
  const std::string text = small_workload_with("count: 3", "count: 3\n    every: 1h");
  const auto draws = draws_of(read_workload(text).value(), "j-");
  const std::string other = "jobs:\n  - {name: k, count: 9, every: 1h, workers: {duration: 1m, resources: {cpu: 1}}}";
  EXPECT_EQ(draws_of(read_workload(absl::StrReplaceAll(text, {{"jobs:", other}})).value(), "j-"), draws);
  EXPECT_NE(draws_of(read_workload(text + "seed: 2").value(), "j-"), draws);
  EXPECT_EQ(draws_of(read_workload(text + "seed: 2", 1).value(), "j-"), draws);
}

TEST(ReadWorkload, AFaultHasItsLineAndCause) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"version: 1\n", "", "f:1: The file has no version"},
      {"version: 1", "version: 3", "f:1: The version \"3\" is not known"},
      {"workers:", "worker:", "f:7: \"worker\" is not a key of a job"},
      {"duration: 5m, ", "", "f:7: The key duration is missing"},
      {"5m", "5", "f:7: The value of duration cannot be \"5\""},
      {"5m", "5m..1m", "f:7: The range \"5m..1m\" of duration runs backwards"},
      {"count: 2, d", "count: 0, d", "f:7: The value of count cannot be \"0\""},
      {"1Gi", "1GB", "f:3: \"1GB\" is not an amount of memory"},
      {"count: 3", "gang: yes", "f:6: \"yes\" is not a value of gang"},
      {"count: 3", "gangTimeout: 1m", "f:5: The key gang is missing"},
      {"count: 3", "count: 9000000", "f:5: This may make more than 10000000 pods"},
      {"count: 3", "count: 900\n    every: 800000h", "f:5: These jobs keep coming for more than 100 years"},
      {"count: 3", "count: 0", "f:1: The workload has no jobs"},
      {"jobs:", "  - {name: n, resources: {cpu: 1}}\njobs:", "f:4: The name \"n\" is used twice"},
      {"jobs:", "  - {name: m, count: 99999, resources: {cpu: 1}}\njobs:", "f:4: This makes more than 100000 nodes"}};
  for (const auto& [old, replacement, fault] : cases) {
    EXPECT_THAT(faults_of(read_workload(small_workload_with(old, replacement))), ElementsAre(HasSubstr(fault)));
  }
}

}  // namespace
}  // namespace alicorn::sim
