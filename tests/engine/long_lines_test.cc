#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "harness/scenario.h"

// An event reaches only the front of a long line of jobs. These stories check that it costs no more for that, and that
// nobody further back misses a chance.
namespace alicorn::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

// The engine hears of all the lines in one batch. In each, {0} stands for a number from 1000 on.
void play_for_each(Scenario& scenario, int count, const Lines& lines) {
  scenario.play("mode manual-steps");
  for (int number = 1000; number < 1000 + count; ++number) {
    for (const std::string& line : lines) scenario.play(fmt::format(fmt::runtime(line), number));
  }
  scenario.play("end manual-steps");
}

void play(Scenario& scenario, const Lines& lines) {
  for (const std::string& line : lines) scenario.play(line);
}

struct Job {
  const char* name;
  Lines lines;
};

class AnyJob : public testing::TestWithParam<Job> {
 protected:
  // Of 20 events, in each of which a pod ends and a job arrives.
  static std::uint64_t work_of_events(int waiting) {
    Scenario scenario;
    play(scenario, {"mode no-waits", "queue root.default", "queue root.capped resources: {max: {vcore: 2}}",
                    "class cloud waits driver=csi", "set levels zone", "node a-1..4 cpu=4 labels=zone:a",
                    "node b-1..4 cpu=4 labels=zone:b", "pod filler-1..32"});
    play_for_each(scenario, waiting, GetParam().lines);
    scenario.play("sleep 1m");
    scenario.take_cost();
    for (int event = 1; event <= 20; ++event) {
      scenario.play(fmt::format("finish filler-{}", event));
      for (const std::string& line : GetParam().lines) scenario.play(fmt::format(fmt::runtime(line), 5000 + event));
    }
    return scenario.take_cost().work;
  }
};

TEST_P(AnyJob, AnEventCostsNoMoreWhenFiveTimesAsManyWait) {
  EXPECT_LT(work_of_events(300), work_of_events(60) * 3 / 2);
}

INSTANTIATE_TEST_SUITE_P(
    LongLines, AnyJob,
    testing::Values(Job{"OwnClaim", {"claim c{0} class=cloud size=1", "pod j{0} claim=c{0}"}},
                    Job{"OwnSelector", {"pod j{0} labels=job:{0} apart=zone/job:In:{0}"}},
                    Job{"OwnPreference", {"pod j{0} labels=job:{0} prefer-near=5@zone/job:In:{0}"}},
                    Job{"AffinityToNobody", {"pod j{0} near=zone/job:In:{0}"}},
                    Job{"PodGroup", {"pod j{0}-1..3 grouped total=3 cpu=2"}},
                    Job{"PodGroupInOneZone", {"pod j{0}-1..3 grouped total=3 cpu=2 required=zone"}},
                    Job{"PodGroupOverQuota", {"pod j{0}-1..2 grouped total=2 queue=root.capped"}},
                    Job{"PlaceholderGang", {"pod j{0} gang=w:3:2 member=w cpu=2"}}),
    [](const auto& job) { return job.param.name; });

// One node is full of small pods, and 100 jobs wait for it whose volumes only another node can reach.
class LongLine : public testing::Test {
 protected:
  void line_up(const Lines& set_up) {
    play(scenario, {"mode no-waits"});
    play(scenario, set_up);
    play(scenario, {"class local waits", "node near cpu=2 labels=host:near", "node far cpu=2 labels=host:far",
                    "pod small-1..2 on=near queue=root.a", "pod large cpu=2 on=far queue=root.a priority=9"});
    play_for_each(scenario, 100,
                  {"volume v{0} class=local size=1 affinity=host:In:far", "claim c{0} class=local size=1 bound=v{0}",
                   "pod j{0} queue=root.b cpu=2 claim=c{0}"});
    play(scenario, {"volume own class=local size=1 affinity=host:In:near", "claim own class=local size=1 bound=own",
                    "pod last queue=root.b cpu=2 claim=own", "sleep 1m"});
  }

  Scenario scenario;
};

TEST_F(LongLine, RoomThatOnlyTheLastCanUseGoesToIt) {
  line_up({"queue root.a", "queue root.b"});
  EXPECT_THAT(scenario.play("finish small-1"), IsEmpty());
  EXPECT_THAT(scenario.play("finish small-2"), ElementsAre("bind last near"));
}

TEST_F(LongLine, RoomThatAllCanUseGoesToThemInOrder) {
  line_up({"queue root.a", "queue root.b"});
  EXPECT_THAT(scenario.play("node far cpu=8 labels=host:far"),
              ElementsAre("bind j1000 far", "bind j1001 far", "bind j1002 far"));
  EXPECT_THAT(scenario.play("finish j1001"), ElementsAre("bind j1003 far"));
}

TEST_F(LongLine, TheLastHoldsItsNodeOnceFewAreAheadOfIt) {
  line_up({"queue root.a", "queue root.b"});
  EXPECT_THAT(scenario.play("show pods last"), ElementsAre("last has no nomination"));
  play_for_each(scenario, 69, {"finish j{0}"});
  EXPECT_THAT(scenario.play("show pods last"), ElementsAre("last holds near"));
}

TEST_F(LongLine, TheLastPreemptsOnceItsQueueIsBelowItsGuarantee) {
  line_up({"queue root.a", "queue root.b resources: {guaranteed: {vcore: 2}}", "node other cpu=2 taints=other",
           "pod first queue=root.b cpu=2 on=other"});
  EXPECT_THAT(scenario.play("finish first"), Contains("bind last near"));
}

TEST_F(LongLine, TheLastStopsAskingForNodesWhenItsClaimGoes) {
  line_up({"queue root.a", "queue root.b"});
  play(scenario, {"sleep 10s", "mode conditions"});
  EXPECT_THAT(scenario.play("remove claim own"), ElementsAre(HasSubstr("mark last")));
}

TEST(LongLines, APodThatOtherPodsKeptFromEveryZoneStartsWhenOneOfThemEnds) {
  Scenario scenario;
  play(scenario, {"mode no-waits", "node a cpu=200 labels=zone:a", "node b cpu=200 labels=zone:b"});
  play_for_each(scenario, 60, {"pod j{0}-1..3 labels=job:{0} apart=zone/job:In:{0}"});
  EXPECT_THAT(scenario.play("finish j1059-2"), ElementsAre(HasSubstr("bind j1059-3")));
}

// Pods of many sizes, none of which fits. Each looks at every node that changes, so one step cannot ask them all.
class TooManyClasses : public testing::Test {
 protected:
  static constexpr std::uint64_t kMostWorkInStep = 450'000;

  TooManyClasses() {
    play(scenario, {"mode no-waits", "queue root.flood", "queue root.other", "node n-1..1000 cpu=2 memory=1Gi",
                    "pod filler queue=root.other"});
    play_for_each(scenario, 1000, {"pod flood-{0} queue=root.flood cpu=50 memory={0}"});
    scenario.play("mode manual-steps");
  }

  Lines step_with_new_labels(const Lines& lines) {
    scenario.play(fmt::format("node n-1..1000 labels=version:{}", ++steps));
    play(scenario, lines);
    scenario.take_cost();
    Lines decided = scenario.play("step");
    EXPECT_LT(scenario.take_cost().work, kMostWorkInStep);
    return decided;
  }

  Scenario scenario;
  int steps = 0;
};

TEST_F(TooManyClasses, HoldUpNeitherAnUrgentPodNorTheQueuesBehindThem) {
  EXPECT_THAT(step_with_new_labels({"pod urgent queue=root.other priority=9"}), ElementsAre(HasSubstr("bind urgent")));

  Lines decided = step_with_new_labels({"pod ordinary queue=root.other"});
  EXPECT_THAT(decided, IsEmpty()) << "the flood is ahead of it, and must take more than one step";
  while (decided.empty() && steps < 20) decided = step_with_new_labels({});
  EXPECT_THAT(decided, ElementsAre(HasSubstr("bind ordinary")));
}

}  // namespace
}  // namespace alicorn::test
