#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "sim/demo_run.h"
#include "sim/forecast/make_forecast.h"

namespace alicorn::sim {
namespace {

constexpr Duration kStoryPeriod = std::chrono::minutes(3);

std::vector<PodRow> pods_named(const ClusterView& view, const std::string& prefix) {
  std::vector<PodRow> pods = view.pods;
  std::erase_if(pods, [&](const PodRow& pod) { return !pod.spec->name.starts_with(prefix); });
  return pods;
}

// The starts that the 64-GPU jobs are told just after they have come, each with its job.
std::map<Instant, std::string> starts_told(DemoRun& run, Instant round) {
  run.run_until(round + std::chrono::seconds(6));
  const auto is_followed = [](const PodSpec& pod) { return pod.name.starts_with("llm-"); };
  const Forecast forecast = make_forecast(run.snapshot(), {.most_work = 200'000, .follows = is_followed});
  std::map<Instant, std::string> told;
  for (const PodRow& pod : pods_named(run.view(), "llm-")) {
    const Instant start = forecast.starts.at(pod.spec->uid).value().at;
    EXPECT_EQ(pod.nomination.value().planned_start, ExpectedEnd{.at = start});
    told.emplace(start, pod.spec->membership->application_id);
  }
  return told;
}

void expect_start(DemoRun& run, const std::string& job, Instant told) {
  run.run_until(told + std::chrono::seconds(1));
  const std::vector<PodRow> pods = pods_named(run.view(), job);
  EXPECT_EQ(pods.size(), 8);
  for (const PodRow& pod : pods) EXPECT_EQ(pod.placed_at, told) << pod.spec->name;
}

TEST(DemoStory, TheRackJobStartsWhenItWasToldAndAgainInTheNextRound) {
  DemoRun run(1);
  for (const Instant round : {DemoRun::kStart, DemoRun::kStart + kStoryPeriod}) {
    const std::map<Instant, std::string> told = starts_told(run, round);
    ASSERT_THAT(told, testing::ElementsAre(testing::Key(round + std::chrono::seconds(130))));
    run.run_until(round + std::chrono::minutes(1));
    EXPECT_EQ(std::ranges::count_if(pods_named(run.view(), "eval-"), &PodRow::backfilled), 7);
    expect_start(run, told.begin()->second, told.begin()->first);
    // The evaluation that would not have ended in time still waits.
    EXPECT_THAT(pods_named(run.view(), "eval-"), testing::ElementsAre(testing::Field(&PodRow::node, std::nullopt)));
  }
}

TEST(DemoStory, InALargerDemoEachRackJobStartsWhenItWasTold) {
  DemoRun run(1, WaitStatuses::Posted, 2);
  const std::map<Instant, std::string> told = starts_told(run, DemoRun::kStart);
  ASSERT_EQ(told.size(), 2);
  for (const auto& [start, job] : told) expect_start(run, job, start);
}

}  // namespace
}  // namespace alicorn::sim
