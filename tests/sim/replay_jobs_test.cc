#include <gmock/gmock.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "sim/faults_of.h"
#include "sim/replay/replay.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {
namespace {

using std::chrono::hours;
using std::chrono::seconds;

TEST(ReplayJobs, SlowdownIsBoundedForShortJobs) {
  const ReplayOutcome outcome = replay(read_workload(R"(version: 2
nodes: [{name: n, resources: {cpu: 2}}]
jobs:
  - {name: a, gang: pod-group, workers: {count: 2, duration: 100s, resources: {cpu: 1}}}
  - {name: b, start: 1s, workers: {duration: 1s, resources: {cpu: 1}}}
  - {name: c, start: 2s, workers: {duration: 1s, resources: {cpu: 3}}})")
                                           .value(),
                                       open_queues(), {.keeps_job_times = true});
  EXPECT_EQ(outcome.mean_bounded_slowdown, (1 + 10) / 2.0);
  EXPECT_EQ(outcome.longest_wait, seconds(99));
  EXPECT_THAT(outcome.job_times,
              testing::ElementsAre(testing::FieldsAre("a-1", seconds(0), seconds(0), seconds(100)),
                                   testing::FieldsAre("b-1", seconds(1), seconds(100), seconds(101)),
                                   testing::FieldsAre("c-1", seconds(2), std::nullopt, std::nullopt)));
}

TEST(ReplayJobs, PodsDeclareTheLimitAndMayOutstayIt) {
  const Workload workload = read_workload(R"(version: 2
nodes: [{name: n, resources: {cpu: 9}}]
jobs:
  - {name: g, gang: pod-group, driver: {resources: {cpu: 1}}, workers: {duration: 2h, limit: 1h, resources: {cpu: 1}}}
  - {name: s, driver: {resources: {cpu: 1}}, workers: {duration: 1h, limit: 3h, resources: {cpu: 1}}})")
                                .value();
  using Limits = std::map<std::string, Duration>;
  const auto limits_seen = [&](bool ignores_limits) {
    Limits limits;
    const auto note = [&](const Engine& engine, Duration, const JobCounts&) {
      for (const PodRow& pod : engine.view(ViewScope::Full).pods) {
        if (const auto limit = pod.spec->membership->run_limit) limits[pod.spec->name] = *limit;
      }
    };
    EXPECT_EQ(replay(workload, open_queues(), {.ignores_limits = ignores_limits, .after_step = note}).makespan,
              hours(2));
    return limits;
  };
  EXPECT_EQ(limits_seen(false),
            (Limits{{"g-1-driver", hours(1)}, {"g-1-worker-1", hours(1)}, {"s-1-worker-1", hours(3)}}));
  EXPECT_EQ(limits_seen(true), Limits());
}

TEST(ReplayJobs, ALimitIsPositiveAndNeedsVersion2) {
  const auto faults = [](const std::string& version, const std::string& limit) {
    return faults_of(read_workload("version: " + version + "\nnodes: [{name: n, resources: {cpu: 1}}]\n" +
                                   "jobs: [{name: j, workers: {duration: 1h, resources: {}, limit: " + limit + "}}]"));
  };
  EXPECT_THAT(faults("2", "0s"), testing::ElementsAre(testing::HasSubstr("f:3: A limit cannot be zero.")));
  EXPECT_THAT(faults("1", "1h"), testing::ElementsAre(testing::HasSubstr("f:3: The key limit needs version 2")));
}

}  // namespace
}  // namespace alicorn::sim
