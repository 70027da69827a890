#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>

#include "harness/scenario.h"

namespace alicorn::test {
namespace {

using testing::Contains;
using testing::StartsWith;

std::uint64_t work_to_fill_shared_gpus(int nodes) {
  Scenario scenario(Scrutiny::None);
  scenario.play("deviceclass gpu serves=gpu");
  scenario.play(fmt::format("node n-1..{} cpu=8", nodes));
  for (int i = 1; i <= nodes; ++i) scenario.play(fmt::format("slice s-{0} node=n-{0} memory=8 shared", i));
  scenario.take_cost();
  EXPECT_THAT(scenario.play(fmt::format("pod job-1..{} devices=gpu:1:memory@6", nodes)),
              Contains(StartsWith("bind")).Times(nodes));
  return scenario.take_cost().work;
}

TEST(GpuPacking, NodesWithTooLittleLeftOfEachGpuAreNotAskedOneByOne) {
  EXPECT_LT(work_to_fill_shared_gpus(400), 5 * work_to_fill_shared_gpus(100));
}

}  // namespace
}  // namespace alicorn::test
