#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "constraints/devices/selectors.h"
#include "engine/commit/claim_writer.h"
#include "harness/scenario.h"

// These stories need more lines, or longer ones, than a scenario file should have.
namespace alicorn::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::StartsWith;

class ManyDevices : public testing::Test {
 protected:
  void add_nodes(int nodes, int devices) {
    scenario_.play("deviceclass gpu");
    scenario_.play(fmt::format("node n1..{} cpu=1000", nodes));
    for (int i = 1; i <= nodes; ++i) scenario_.play(fmt::format("slice s{0} node=n{0} devices={1}", i, devices));
  }
  std::vector<std::string> play(const std::string& line) { return scenario_.play(line); }

 private:
  Scenario scenario_;
};

TEST_F(ManyDevices, AClaimsSecondWriteGoesBeforeTheFirstOfLaterClaims) {
  constexpr int kWindow = engine::ClaimWriter::kWindow;
  add_nodes(8, 100);
  play("mode manual-steps");
  play(fmt::format("pod p-1..{} devices=gpu:1", 3 * kWindow));
  const std::vector<std::string> first = play("step");
  ASSERT_EQ(first.size(), kWindow);
  EXPECT_THAT(first, Each(StartsWith("protect ")));

  const std::vector<std::string> second = play("step");
  ASSERT_EQ(second.size(), kWindow);
  EXPECT_THAT(second, Each(StartsWith("allocate ")));
}

TEST_F(ManyDevices, APodWithTooManySelectorsIsHeldThoughEachClaimHasFew) {
  add_nodes(1, 8);
  const auto pod_with = [](const std::string& name, std::size_t selectors) {
    std::string line = "pod " + name;
    for (std::size_t i = 0; i < selectors; ++i)
      line += fmt::format("{}:cel@{}>=0", i % 20 == 0 ? " devices=gpu:1" : "", i);
    return line;
  };
  EXPECT_THAT(play(pod_with("most", constraints::Selectors::kMostForPod)), Contains("bind most n1"));
  EXPECT_THAT(play(pod_with("more", constraints::Selectors::kMostForPod + 1)),
              Contains(HasSubstr("more than 64 different selectors")));
}

TEST_F(ManyDevices, ASelectorThatWorksOnOneDeviceWorksOnThousands) {
  add_nodes(200, 8);
  play("slice z node=n200 model=wanted");
  EXPECT_THAT(play("pod p devices=gpu:1:cel@lists.range(400).all(i,i>=0):model@wanted"), Contains("bind p n200"));
}

}  // namespace
}  // namespace alicorn::test
