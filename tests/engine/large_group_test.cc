#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "harness/scenario.h"

// These stories need more lines than a scenario file should have.
namespace alicorn::test {
namespace {

TEST(LargeGroup, EachMemberGoesToItsOwnVolumeThoughAllArePackedAsOneSize) {
  constexpr int kMembers = 100;
  Scenario scenario;
  scenario.play("class local waits");
  scenario.play(fmt::format("group job min={}", kMembers + 1));
  std::vector<std::string> expected = {"bind job-last spare"};
  for (int i = 0; i < kMembers; ++i) {
    const int node = (i * 37) % kMembers;
    scenario.play(fmt::format("node n{0} cpu=1 labels=host:n{0}", node));
    scenario.play(fmt::format("volume v{0} class=local size=1 affinity=host:In:n{1} for=default/c{0}", i, node));
    scenario.play(fmt::format("claim c{} class=local size=1", i));
    scenario.play(fmt::format("serve c{}", i));
    scenario.play(fmt::format("pod job-{0} grouped claim=c{0}", i));
    expected.push_back(fmt::format("bind job-{} n{}", i, node));
  }
  scenario.play("node spare cpu=1 labels=host:spare");
  scenario.play("mode no-waits");
  std::vector<std::string> binds = scenario.play("pod job-last grouped");
  // A gang's binds that do not fit the window go out as the others are answered.
  std::ranges::copy(scenario.play("sleep 1s"), std::back_inserter(binds));
  EXPECT_THAT(binds, testing::UnorderedElementsAreArray(expected));
}

}  // namespace
}  // namespace alicorn::test
