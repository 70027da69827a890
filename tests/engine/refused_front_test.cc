#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <string>

#include "harness/scenario.h"

// Under binpacking the fullest nodes come first, and here they keep free room though their devices or ports are taken.
namespace alicorn::test {
namespace {

using testing::Contains;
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

TEST(RefusedFront, PodsGoWhereTheNaiveSchedulerPutsThemWhileNodesChange) {
  constexpr int kNodes = 100;
  constexpr int kFirstPods = 75;
  for (const std::string words : {kMostOfDevice, "port=80"}) {
    Scenario scenario;
    add_nodes_with_shared_device(scenario, kNodes);
    scenario.play(fmt::format("pod job-1..{} {}", kFirstPods, words));
    scenario.play("laws");
    std::mt19937 random(1);
    const auto any_node = [&] { return 1 + (random() % kNodes); };
    for (int turn = 1; turn <= 40; ++turn) {
      if (turn % 2 == 0) scenario.play(fmt::format("finish job-{}", 1 + (turn * 7 % kFirstPods)));
      if (turn % 3 == 0) scenario.play(fmt::format("node n-{} cpu={}", any_node(), 6 + (random() % 5)));
      scenario.play(fmt::format("pod other-{} foreign cpu=2 on=n-{}", turn, any_node()));  // Its node moves forward.
      EXPECT_THAT(scenario.play(fmt::format("pod job-{} {}", kFirstPods + turn, words)), Contains(StartsWith("bind")));
    }
  }
}

}  // namespace
}  // namespace alicorn::test
