#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "harness/random/random_run.h"
#include "harness/random/shrink.h"

// Long runs in which everything happens. The test `soak` plays many short ones.
namespace alicorn::test {
namespace {

// The scenario's lines. A failure prints them, for `soak --replay`.
Lines transcript_of(std::uint64_t seed, const Mix& mix) {
  Lines lines;
  Script script([&](const std::string& line) { lines.push_back(line); });
  try {
    play_random_run(script, seed, mix);
  } catch (const std::exception& error) {
    ADD_FAILURE() << absl::StrJoin(lines, "\n") << "\n# Here " << error.what();
  }
  return lines;
}

auto has_binds() { return testing::Contains(testing::StartsWith("=> bind ")); }

class RandomRuns : public testing::TestWithParam<std::uint64_t> {
 protected:
  static std::size_t few_nodes() { return 2 + (GetParam() % 10); }
};

TEST_P(RandomRuns, DecideAsTheNaiveSchedulerDoesAndLeaveNoPodStuck) {
  Mix mix{.nodes = few_nodes(),
          .gangs = false,
          .pod_groups = false,
          .preemption = false,
          .reservations = false,
          .lookups = false};
  if (GetParam() % 4 == 0) {  // Several blocks of nodes. The naive scheduler is slow there.
    mix.nodes = 70 + (8 * GetParam());
    mix.steps = 40;
  }
  EXPECT_THAT(transcript_of(GetParam(), mix), has_binds());
}

TEST_P(RandomRuns, KeepTheLawsOfGangsAndPreemptionAndComeToRest) {
  EXPECT_THAT(transcript_of(GetParam(), {.nodes = few_nodes()}), has_binds());
}

TEST_P(RandomRuns, GiveNoDeviceTwiceAndLeaveNoneWithAPodThatWaits) {
  const Mix mix{.nodes = few_nodes(),
                .policies = false,
                .limits = false,
                .node_filters = false,
                .peer_rules = false,
                .volumes = false,
                .devices = true};
  EXPECT_THAT(transcript_of(GetParam(), mix), testing::Contains(testing::StartsWith("=> allocate ")));
}

TEST_P(RandomRuns, AStandbyWritesNothingAndFinishesWhatTheLeaderBegan) {
  EXPECT_THAT(transcript_of(GetParam(), {.nodes = few_nodes(), .steps = 60, .standby = true}), has_binds());
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomRuns, testing::Range<std::uint64_t>(0, 12));

// Hash tables are seeded by address, so a decision that leaned on their order would differ between the two.
TEST(Determinism, TheLinesOfARunGiveTheSameDecisionsAgain) {
  Lines first;
  Script original([&](const std::string& line) { first.push_back(line); });
  play_random_run(original, 1, Mix());
  Lines second;
  Script copy([&](const std::string& line) { second.push_back(line); });
  for (const std::string& line : first) {
    if (!line.starts_with("=> ")) copy.say({line});
  }
  EXPECT_THAT(first, has_binds());
  EXPECT_EQ(first, second);
  const auto reason = [](const Record& r) { return std::tie(r.object, r.detail, r.reference); };
  EXPECT_TRUE(std::ranges::equal(original.scenario().records(), copy.scenario().records(), {}, reason, reason));
}

TEST(Shrinking, KeepsOnlyTheLinesAndWordsThatTheFailureNeeds) {
  const auto reproduce = [](const Lines& lines) {
    const std::string all = absl::StrJoin(lines, "\n");
    const bool fails =
        all.contains("max: {vcore: 2") && all.contains("a-1..") && all.contains("gpu=1") && all.contains("nodes=0");
    return fails ? std::optional(lines) : std::nullopt;
  };
  EXPECT_THAT(
      shrink({"node n1 cpu=1", "queue root.a resources: {guaranteed: {vcore: 1}, max: {vcore: 2, gpu: 0}}, limits: []",
              "pod a-1..4 cpu=2 gpu=1 foreign", "sleep 1s", "step pods nodes=0", "rest"},
             reproduce),
      testing::ElementsAre("queue root.a resources: {max: {vcore: 2}}", "pod a-1..2 gpu=1", "step nodes=0"));
}

}  // namespace
}  // namespace alicorn::test
