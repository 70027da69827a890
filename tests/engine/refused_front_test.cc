#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "harness/scenario.h"

// Under binpacking the fullest nodes come first, and here they keep free room though their devices or ports are taken.
namespace alicorn::test {
namespace {

using testing::Contains;
using testing::MatchesRegex;
using testing::StartsWith;

constexpr const char* kMostOfDevice = "devices=card:1:memory@6";

void add_nodes_with_shared_device(Scenario& scenario, int nodes) {
  scenario.play("partition nodesortpolicy: {type: binpacking}");
  scenario.play("queue root.default");
  scenario.play("deviceclass card");
  scenario.play(fmt::format("node n-1..{} cpu=8", nodes));
  for (int i = 1; i <= nodes; ++i) scenario.play(fmt::format("slice s-{0} node=n-{0} kind=card memory=8 shared", i));
}

std::uint64_t work_to_fill(int nodes) {
  Scenario scenario(Scrutiny::None);
  add_nodes_with_shared_device(scenario, nodes);
  scenario.take_cost();
  EXPECT_THAT(scenario.play(fmt::format("pod job-1..{} {}", nodes, kMostOfDevice)),
              Contains(StartsWith("bind")).Times(nodes));
  return scenario.take_cost().work;
}

TEST(RefusedFront, FillingSharedDevicesTakesWorkInProportionToThePods) {
  EXPECT_LT(work_to_fill(400), 5 * work_to_fill(100));
}

// The miss of the first pod is current for all that follow, and every node has gained something since.
std::uint64_t work_to_fill_after_miss(int nodes) {
  Scenario scenario(Scrutiny::None);
  add_nodes_with_shared_device(scenario, nodes);
  scenario.play("disable reservations");
  scenario.play(fmt::format("pod old-1..{} {}", nodes, kMostOfDevice));
  scenario.play(fmt::format("pod job-1..{} {}", nodes, kMostOfDevice));
  scenario.take_cost();
  EXPECT_THAT(scenario.play(fmt::format("finish old-1..{}", nodes)), Contains(StartsWith("bind")).Times(nodes));
  return scenario.take_cost().work;
}

TEST(RefusedFront, RefillingAfterAMissTakesWorkInProportionToThePods) {
  EXPECT_LT(work_to_fill_after_miss(400), 6 * work_to_fill_after_miss(100));
}

TEST(RefusedFront, ANodeThatHasMovedIntoItIsStillChosen) {
  for (const std::string words : {kMostOfDevice, "port=80"}) {
    Scenario scenario;
    add_nodes_with_shared_device(scenario, 100);
    // A shape is remembered only while a pod of it waits, so a quota keeps some back.
    scenario.play("queue root.few resources: {max: {vcore: 75}}");
    scenario.play("disable reservations");
    scenario.play("pod job-1..80 queue=root.few " + words);
    scenario.play("pod other foreign cpu=2 on=n-99");
    EXPECT_THAT(scenario.play("finish job-1"), Contains(MatchesRegex("bind .* n-99")));
  }
}

}  // namespace
}  // namespace alicorn::test
