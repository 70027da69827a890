#include "engine/state/run_times.h"

#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <vector>

#include "base/limits.h"

namespace alicorn::engine {
namespace {

using namespace std::chrono_literals;

TEST(RunTimes, AKindLeavesOutWhatTellsRunsApart) {
  EXPECT_EQ(kind_of_pod("train-x7k2p-worker-3"), "train-worker");
  EXPECT_EQ(kind_of_pod("nightly-29012345-bcdfg"), "nightly");
  EXPECT_EQ(kind_of_pod("17"), "");
}

TEST(RunTimes, AFloodOfUsersCostsOnlyItsOwnNamespaceItsGuesses) {
  std::vector<RecentRuns> rows = {{.namespace_name = "quiet", .user = "ann", .runs = {1h, 3h}}};
  for (int user = 0; user < 30'000; ++user)
    rows.push_back(
        {.namespace_name = "noisy", .user = std::to_string(user), .runs = {1s}, .last_end = Instant(user * 1s)});
  RunTimes run_times;
  run_times.load(rows);

  EXPECT_LE(run_times.rows().size(), limits::kRecentRunsPerNamespace + 1);
  EXPECT_EQ(run_times.guess({.namespace_name = "quiet"}, "ann"), 2h);
  EXPECT_EQ(run_times.guess({.namespace_name = "quiet"}, "ann", 2h), 90min);
  EXPECT_EQ(run_times.guess({.namespace_name = "noisy"}, "29999"), 1s);
  EXPECT_EQ(run_times.guess({.namespace_name = "noisy"}, "0"), std::nullopt);
}

}  // namespace
}  // namespace alicorn::engine
