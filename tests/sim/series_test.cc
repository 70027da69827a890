#include "sim/replay/series.h"

#include <gmock/gmock.h>

#include <chrono>

namespace alicorn::sim {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using testing::ElementsAre;

TEST(Gauge, AStepHoldsTheMeanOfItsTime) {
  Gauge gauge;
  gauge.add(4, milliseconds(500));
  gauge.add(100, seconds(2));  // It lasts for no time.
  gauge.add(-102, seconds(2));
  const Series series = gauge.finish(milliseconds(2500));
  EXPECT_THAT(series.means, ElementsAre(2, 4, 2));
  EXPECT_EQ(series.peak, 4);
  EXPECT_EQ(series.integral, 7);
}

TEST(Gauge, JoiningStepsKeepsEachAmountInItsPlace) {
  Gauge gauge;
  for (int second = 0; second < 1000; ++second) gauge.add(1, seconds(second));
  const Series series = gauge.finish(seconds(1000));
  EXPECT_EQ(series.step, seconds(4));
  ASSERT_EQ(series.means.size(), 250);
  for (int i = 0; i < 250; ++i) EXPECT_EQ(series.means[i], 4 * i + 2.5);
  EXPECT_EQ(series.integral, 500'500);
  EXPECT_EQ(Gauge().finish(seconds(1000)).means.size(), 250);
}

}  // namespace
}  // namespace alicorn::sim
