#include "sim/simulation.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "sim/demo_run.h"

namespace alicorn::sim {
namespace {

std::vector<std::string> binds_of_first_minute(std::uint64_t seed, WaitStatuses notices = WaitStatuses::Posted) {
  DemoRun run(seed, notices);
  run.run_until(DemoRun::kStart + std::chrono::minutes(1));
  return run.binds();
}

TEST(Simulation, TheSeedDecidesEverything) {
  EXPECT_EQ(binds_of_first_minute(1), binds_of_first_minute(1));
  EXPECT_NE(binds_of_first_minute(1), binds_of_first_minute(2));
}

TEST(Simulation, WaitNoticesChangeNoDecision) {
  EXPECT_EQ(binds_of_first_minute(1, WaitStatuses::Omitted), binds_of_first_minute(1));
}

TEST(Simulation, TheDemosQuotasBiteFromTheStart) {
  DemoRun run(1);
  run.run_until(DemoRun::kStart);
  EXPECT_EQ(run.used("root.research", "vcore"), 12'000);
  EXPECT_EQ(run.used("root.ml.experiments", "nvidia.com/gpu"), 8);
  EXPECT_EQ(run.used("root.notebooks.analyst", "vcore"), 4'000);
}

TEST(Simulation, TheDemosTrainingTakesItsGpusBack) {
  DemoRun run(1);
  Amount most = 0;
  for (int second = 0; second <= 70; second += 5) {
    run.run_until(DemoRun::kStart + std::chrono::seconds(second));
    most = std::max(most, run.used("root.ml.training", "nvidia.com/gpu"));
  }
  EXPECT_GT(most, 0);
  EXPECT_TRUE(std::ranges::any_of(run.view().applications, [](const ApplicationRow& job) {
    return job.queue == "root.ml.experiments" && !job.resource_history.preempted.empty();
  }));
}

TEST(Simulation, TheDemosPodGroupsRunInOneRackOrWaitForOne) {
  DemoRun run(1);
  std::size_t seen_running = 0;
  for (int second = 0; second <= 120; second += 10) {
    run.run_until(DemoRun::kStart + std::chrono::seconds(second));
    const ClusterView view = run.view();
    for (const ApplicationRow& job : view.applications) {
      if (job.id.starts_with("pretraining")) {
        EXPECT_EQ(job.pod_group.value().phase, PodGroupPhase::Waiting);
      }
      if (!job.pod_group || job.pod_group->phase != PodGroupPhase::Running) continue;
      std::set<std::string> racks;
      for (const RowIndex pod : job.pods)
        racks.insert(*find_value(view.nodes[view.pods[pod].node.value()].spec->labels, "rack"));
      EXPECT_EQ(racks.size(), 1);
      ++seen_running;
    }
  }
  EXPECT_GT(seen_running, 0);
}

TEST(Simulation, JobsKeepFinishingAndNeverPileUp) {
  std::size_t most_jobs = 0;
  for (const Tenant& tenant : demo_scenario().tenants) most_jobs += tenant.most_jobs;
  most_jobs += demo_scenario().recurring_jobs.front().most_jobs;
  DemoRun run(1);
  std::size_t finished = 0;
  for (int minute = 2; minute <= 6; minute += 2) {
    run.run_until(DemoRun::kStart + std::chrono::minutes(minute));
    const ClusterView view = run.view();
    EXPECT_GT(view.finished.size(), finished);
    finished = view.finished.size();
    EXPECT_LE(std::ranges::count_if(view.applications, [](const auto& job) { return !job.pods.empty(); }), most_jobs);
    EXPECT_THAT(
        view.rejected,
        testing::ElementsAre(testing::Pointee(testing::Field(&ApplicationRow::id, testing::StartsWith("backfill")))));
  }
}

}  // namespace
}  // namespace alicorn::sim
