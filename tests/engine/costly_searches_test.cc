#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/scenario.h"

// These stories count the engine's work, in clusters larger than a scenario file should have.
namespace alicorn::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// Each node runs one pod of root.a, with the label role=p.
void fill_nodes(Scenario& scenario, int nodes) {
  scenario.play("mode no-waits");
  scenario.play(fmt::format("node n-1..{} cpu=1 labels=zone:a", nodes));
  scenario.play(fmt::format("pod full-1..{} queue=root.a labels=role:p", nodes));
}

std::uint64_t work_to_preempt_under_budget(int pods) {
  Scenario scenario;
  scenario.play("queue root.a");
  scenario.play("queue root.b resources: {guaranteed: {vcore: 100}}");
  fill_nodes(scenario, 1000);
  scenario.play("budget all selector=role:In:p allows=0");
  scenario.play(fmt::format("pod owed-1..{} queue=root.b", pods));
  scenario.take_cost();
  EXPECT_EQ(
      std::ranges::count_if(scenario.play("sleep 30s"), [](const auto& line) { return line.starts_with("bind"); }),
      pods);
  return scenario.take_cost().work;
}

TEST(CostlySearches, ABurstLooksAtAllNodesOnceWhereABudgetProtectsEveryVictim) {
  EXPECT_LT(work_to_preempt_under_budget(20), 5 * work_to_preempt_under_budget(1));
}

TEST(CostlySearches, TheOnlyPodThatNoBudgetProtectsIsTheVictimWhereverItRuns) {
  Scenario scenario;
  scenario.play("queue root.a");
  scenario.play("queue root.b resources: {guaranteed: {vcore: 100}}");
  fill_nodes(scenario, 100);
  scenario.play("budget all selector=role:In:p allows=0");
  scenario.play("pod early queue=root.b");
  EXPECT_THAT(scenario.play("sleep 30s"), Contains(StartsWith("bind early")));
  scenario.play("pod late queue=root.b");
  scenario.play("pod full-99 labels=role:q");
  EXPECT_THAT(scenario.play("sleep 30s"), Contains("preempt full-99"));
}

// No pod is smaller than the one that waits, and it takes a look at each to know that a hold is of no use.
TEST(CostlySearches, ALookForSmallerPodsCountsTowardsTheBudget) {
  Scenario scenario;
  scenario.play("mode no-waits");
  scenario.play("node n-1..20 cpu=50");
  scenario.play("pod full-1..1000");
  scenario.take_cost();
  EXPECT_THAT(scenario.play("pod late"), IsEmpty());
  EXPECT_THAT(scenario.play("sleep 5s"), IsEmpty());
  EXPECT_GT(scenario.take_cost().work, 1000);
}

// Submits a gang of two members of 4 cores each, which must come to hold the nodes PREFIX-1 and PREFIX-2.
std::uint64_t work_to_hold(Scenario& scenario, const std::string& prefix, const std::string& pod_words = "") {
  scenario.play("group job min=2");
  scenario.take_cost();
  scenario.play("pod job-1..2 queue=root.a cpu=4 grouped " + pod_words);
  const std::uint64_t work = scenario.take_cost().work;
  EXPECT_THAT(scenario.play("show pods job-1 job-2"),
              ElementsAre(fmt::format("job-1 holds {}-1", prefix), fmt::format("job-2 holds {}-2", prefix)));
  return work;
}

// All nodes are full, but for three that lack a half, a quarter and three quarters of a member.
std::uint64_t work_to_hold_for_gang(int nodes) {
  Scenario scenario;
  scenario.play("mode no-waits");
  scenario.play("queue root.a");
  scenario.play(fmt::format("node n-1..{} cpu=4", nodes));
  scenario.play(fmt::format("pod full-1..{} queue=root.a cpu=4", nodes));
  for (const int cores : {2, 1, 3}) {
    scenario.play(fmt::format("node part-{} cpu=4", cores));
    scenario.play(fmt::format("pod small-{0} queue=root.a cpu={0}", cores));
  }
  return work_to_hold(scenario, "part");
}

TEST(CostlySearches, AGangFindsItsClosestNodesWithoutScoringAll) {
  constexpr std::uint64_t kMoreNodes = 2000;
  // To say why the gang waits takes three visits to each node. To score them all would take four more.
  EXPECT_LT(work_to_hold_for_gang(100 + kMoreNodes) - work_to_hold_for_gang(100), 4 * kMoreNodes);
}

std::uint64_t work_to_hold_in_small_pool(int other_nodes) {
  Scenario scenario;
  scenario.play("mode no-waits");
  scenario.play("queue root.a");
  scenario.play("node pool-1..3 cpu=4 labels=pool:gpu");
  scenario.play("pod full-1..3 queue=root.a cpu=4");
  scenario.play(fmt::format("node n-1..{} cpu=4", other_nodes));
  return work_to_hold(scenario, "pool", "selector=pool:gpu");
}

TEST(CostlySearches, AGangInASmallPoolVisitsOtherNodesOnlyToSayWhyItWaits) {
  constexpr std::uint64_t kMoreNodes = 2000;
  EXPECT_LE(work_to_hold_in_small_pool(200 + kMoreNodes) - work_to_hold_in_small_pool(200), 3 * kMoreNodes);
}

// The pod `large` holds quota that it gets in an hour, and can spare 2 cores of it. It fits no node but `wide`.
void hold_quota(Scenario& scenario) {
  scenario.play("mode no-waits");
  scenario.play("queue root.default resources: {max: {vcore: 6}}");
  scenario.play("node busy cpu=3");
  scenario.play("node wide cpu=5 labels=kind:wide");
  scenario.play("node narrow-1..2000 cpu=3");
  scenario.play("pod running cpu=3 limit=1h on=busy");
  scenario.play("pod large cpu=4");
  scenario.play("sleep 2s");
  EXPECT_THAT(scenario.play("show pods large"), ElementsAre(StartsWith("large holds quota")));
}

std::uint64_t work_to_start_in_spare_quota(int pods) {
  Scenario scenario;
  hold_quota(scenario);
  scenario.take_cost();
  EXPECT_THAT(scenario.play(fmt::format("pod small-1..{} cpu=10m", pods)), Contains(StartsWith("bind")).Times(pods));
  return scenario.take_cost().work;
}

TEST(CostlySearches, PodsThatStartInSpareQuotaShareOneSearchForTheHoldersNodes) {
  EXPECT_LT(work_to_start_in_spare_quota(50), 5 * work_to_start_in_spare_quota(1));
}

TEST(CostlySearches, ASearchForTheHoldersNodesWaitsForItsPauseWhoeverAsksWhy) {
  Scenario scenario;
  hold_quota(scenario);
  EXPECT_THAT(scenario.play("pod small cpu=2 selector=kind:wide"), IsEmpty());
  EXPECT_THAT(scenario.play("node second cpu=4"), IsEmpty());
  EXPECT_THAT(scenario.play("explain small"), Contains(HasSubstr("held")));
  EXPECT_THAT(scenario.play("node third cpu=1"), IsEmpty());
  EXPECT_THAT(scenario.play("sleep 1s"), ElementsAre("bind small wide"));
}

}  // namespace
}  // namespace alicorn::test
