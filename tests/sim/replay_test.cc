#include "sim/replay/replay.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <tuple>

#include "base/read_file.h"
#include "config/review/load_file.h"
#include "sim/audited_replay.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::HasSubstr;
using testing::IsEmpty;

// On one node of four cores. `queues` are the children of the root.
ReplayOutcome replay_jobs(std::string_view jobs, std::string_view queues = "{name: a}, {name: b}",
                          ReplayOptions options = {}) {
  return audited_replay(
      fmt::format("version: 1\nnodes: [{{name: n, resources: {{cpu: 4}}}}]\njobs:{}", jobs),
      fmt::format("partitions: [{{name: default, queues: [{{name: root, submitacl: '*', queues: [{}]}}]}}]", queues),
      std::move(options));
}

const ResourceOutcome& cores_in(const ReplayOutcome& outcome) { return outcome.resources.back(); }

constexpr std::string_view kTenInTurn = R"(
  - {name: j, count: 10, every: 1h, arrivals: regular, queue: a, workers: {duration: 1m, resources: {cpu: 3}}})";

TEST(Replay, PodsThatComeAtOnceWaitInTurn) {
  const ReplayOutcome outcome = replay_jobs(kTenInTurn, "{name: a}", {.all_at_once = true});
  EXPECT_EQ(outcome.makespan, minutes(10));
  EXPECT_EQ(fates_in(outcome), std::tuple(10, 0, 0, 0));
  const auto [p50, p90, p99, max] = queue_in(outcome, "root.a").wait.value();
  EXPECT_EQ(std::tie(p50, p90, p99, max), std::tuple(minutes(4), minutes(8), minutes(9), minutes(9)));
  EXPECT_EQ(outcome.share_of(cores_in(outcome), cores_in(outcome).used.integral), 0.75);
  EXPECT_EQ(queue_in(outcome, "root").waiting_pods.integral, 45 * 60);
}

TEST(Replay, InTimeOrderTheyDoNotMeet) {
  const ReplayOutcome outcome = replay_jobs(kTenInTurn);
  EXPECT_EQ(outcome.makespan, minutes(541));
  EXPECT_FALSE(outcome.cut_short);
  EXPECT_EQ(queue_in(outcome, "root").wait->max, Duration::zero());
  EXPECT_EQ(outcome.queues.size(), 2);
}

TEST(Replay, ItStopsWhenAsked) {
  const ReplayOutcome outcome = replay_jobs(kTenInTurn, "{name: a}", {.until = minutes(120) + seconds(30)});
  EXPECT_TRUE(outcome.cut_short);
  EXPECT_EQ(fates_in(outcome), std::tuple(2, 0, 0, 1));
  EXPECT_EQ(cores_in(outcome).used.integral, 3000 * 150);
  EXPECT_THAT(outcome.stuck, IsEmpty());
  EXPECT_FALSE(replay_jobs(kTenInTurn, "{name: a}", {.until = minutes(541)}).cut_short);
}

TEST(Replay, AGuaranteeIsTakenBackAfterTheDelayAndTheVictimsStartAgain) {
  const ReplayOutcome outcome = replay_jobs(R"(
  - {name: hog, queue: a, workers: {count: 4, duration: 10m, resources: {cpu: 1}}}
  - {name: late, start: 1m, queue: b, workers: {count: 2, duration: 1m, resources: {cpu: 1}}})",
                                            "{name: a, resources: {guaranteed: {vcore: 2}}},"
                                            "{name: b, resources: {guaranteed: {vcore: 2}}}");
  const QueueOutcome& a = queue_in(outcome, "root.a");
  EXPECT_EQ(queue_in(outcome, "root.b").below_guarantee, seconds(30));
  EXPECT_EQ(a.below_guarantee, Duration::zero());  // It waits, but has its guarantee.
  EXPECT_EQ(a.preempted_pods, 2);
  EXPECT_EQ(a.work_lost, (SortedMap<double>{{"pods", 180}, {"vcore", 180'000}}));
  EXPECT_EQ(a.pods_started, 6);
  EXPECT_EQ(outcome.makespan, seconds(150) + minutes(10));
}

TEST(Replay, ADynamicQueueHasTheGuaranteeOfItsTemplate) {
  const ReplayOutcome outcome = audited_replay(R"(version: 1
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: first, user: ann, workers: {duration: 20s, resources: {cpu: 1}}}
  - {name: second, user: bob, start: 5s, workers: {duration: 20s, resources: {cpu: 1}}})",
                                               R"(partitions:
  - name: default
    placementrules: [{name: user, create: true}]
    queues: [{name: root, submitacl: '*', childtemplate: {resources: {guaranteed: {vcore: 1}}}}])");
  EXPECT_EQ(queue_in(outcome, "root.bob").below_guarantee, seconds(15));
}

TEST(Replay, AUserLimitHoldsBackOnlyItsUser) {
  const ReplayOutcome outcome = replay_jobs(R"(
  - {name: j, user: ann, queue: a, workers: {count: 2, duration: 1m, resources: {cpu: 1}}}
  - {name: k, user: bob, queue: a, workers: {count: 2, duration: 1m, resources: {cpu: 1}}})",
                                            "{name: a, limits: [{limit: x, users: [ann], maxresources: {vcore: 1}}]}");
  EXPECT_EQ(cores_in(outcome).used.peak, 3000);
  EXPECT_EQ(outcome.makespan, minutes(2));
}

ReplayOutcome replay_gang_behind_a_job(std::string_view gang) {
  return replay_jobs(fmt::format(R"(
  - {{name: early, queue: a, workers: {{duration: 10m, resources: {{cpu: 2}}}}}}
  - {{name: spark, start: 1m, queue: b, {}, driver: {{resources: {{cpu: 1}}}},
     workers: {{count: 3, duration: 1m, resources: {{cpu: 1}}}}}})",
                                 gang));
}

TEST(Replay, AGangStartsWholeAndItsExecutorsFollowTheDriver) {
  const ReplayOutcome outcome = replay_gang_behind_a_job("gang: hard");
  const QueueOutcome& b = queue_in(outcome, "root.b");
  EXPECT_EQ(std::tie(b.gangs, b.gangs_started, b.gangs_timed_out, b.pods_started, b.preempted_pods),
            std::tuple(1, 1, 0, 4, 0));
  EXPECT_EQ(b.gang_start->max, minutes(9));
  EXPECT_EQ(b.wait->p50, Duration::zero());
  EXPECT_EQ(cores_in(outcome).held, 0);  // No placeholder is bound before all are.
  EXPECT_EQ(outcome.makespan, minutes(11));
}

TEST(Replay, AHardGangThatTimesOutFails) {
  const ReplayOutcome outcome = replay_gang_behind_a_job("gang: hard, gangTimeout: 2m");
  const QueueOutcome& b = queue_in(outcome, "root.b");
  EXPECT_EQ(fates_in(outcome), std::tuple(1, 1, 0, 0));
  EXPECT_EQ(std::tie(b.gangs_started, b.gangs_timed_out, b.pods_started, b.pods_never_started), std::tuple(0, 1, 0, 1));
}

TEST(Replay, ASoftGangThatTimesOutRunsPodByPod) {
  const ReplayOutcome outcome = replay_gang_behind_a_job("gang: soft, gangTimeout: 2m");
  const QueueOutcome& b = queue_in(outcome, "root.b");
  EXPECT_EQ(fates_in(outcome), std::tuple(2, 0, 0, 0));
  EXPECT_EQ(b.gangs_timed_out, 1);
  EXPECT_EQ(b.gang_start->max, minutes(4));
}

TEST(Replay, JobsThatCannotRunAreCountedWithTheirCauses) {
  const ReplayOutcome outcome = replay_jobs(R"(
  - {name: lost, count: 2, queue: nowhere, workers: {count: 3, duration: 1m, resources: {cpu: 1}}}
  - {name: huge, count: 3, queue: a, workers: {duration: 1m, resources: {cpu: 3}}})",
                                            "{name: a, resources: {max: {vcore: 2}}}");
  EXPECT_EQ(fates_in(outcome), std::tuple(0, 0, 2, 3));
  EXPECT_EQ(queue_in(outcome, "root").pods_never_started, 3);
  ASSERT_EQ(std::tuple(outcome.rejections.size(), outcome.stuck.size()), std::tuple(1, 1));
  EXPECT_EQ(std::tie(outcome.rejections[0].first_job, outcome.rejections[0].jobs), std::tuple("lost-1", 2));
  EXPECT_THAT(outcome.rejections[0].cause, HasSubstr("rejected"));
  EXPECT_EQ(std::tie(outcome.stuck[0].first_job, outcome.stuck[0].jobs), std::tuple("huge-1", 3));
  EXPECT_THAT(outcome.stuck[0].cause, HasSubstr("root.a"));
}

TEST(Replay, TheExamplesWorkIsAllAccountedFor) {
  const std::string folder = ALICORN_SOURCE_DIR "/examples/workloads/";
  const Workload workload = read_workload(read_file(folder + "company.yaml").value()).value();
  double gpu_seconds = 0;
  for (const Submission& job : workload.jobs.submissions) {
    const Amount* gpus = find_value(*workload.jobs.templates[job.job_template].worker.requests, "nvidia.com/gpu");
    if (gpus != nullptr) gpu_seconds += static_cast<double>(*gpus * job.workers) * seconds_in(job.worker_runs_for);
  }
  const ReplayOutcome outcome =
      replay(workload, load_file(read_file(folder + "guaranteed.yaml").value()).value().configuration);
  ASSERT_EQ(fates_in(outcome), std::tuple(140, 0, 0, 0));
  const ResourceOutcome& gpus = outcome.resources.at(1);
  EXPECT_NEAR(gpus.used.integral - gpus.held - gpus.work_lost, gpu_seconds, 1e-3);
}

}  // namespace
}  // namespace alicorn::sim
