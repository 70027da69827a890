#include "daemon/cluster/outage_detector.h"

#include <gtest/gtest.h>

#include <chrono>

namespace alicorn::cluster {
namespace {

class Outages : public testing::Test {
 protected:
  static kube::Moment at(int second) { return kube::Moment(std::chrono::seconds(second)); }
  static OutageDetector::Now both_clocks_at(int second) {
    return {at(second), Instant(std::chrono::seconds(1000 + second))};
  }

  OutageDetector detector_{both_clocks_at(0)};
};

TEST_F(Outages, OneBeginsAfterTenSecondsAndDatesFromTheLastContact) {
  detector_.probe_succeeded(both_clocks_at(4));
  detector_.probe_failed(at(13), "refused");
  EXPECT_FALSE(detector_.outage());
  detector_.probe_failed(at(14), "refused");
  detector_.probe_failed(at(20), "timed out");
  const api::Outage outage = detector_.outage().value_or(api::Outage());
  EXPECT_EQ(outage.summary(), "The scheduler has been cut off from the API server since 1970-01-01T00:16:44Z.");
  EXPECT_EQ(outage.cause, "timed out");
  EXPECT_EQ(detector_.without_contact_for(at(20)), std::chrono::seconds(16));
  detector_.probe_succeeded(both_clocks_at(22));
  EXPECT_FALSE(detector_.outage());
}

TEST_F(Outages, WatchesThatBreakAndResumeAreNone) {
  for (int second = 0; second < 60; second += 6) {
    detector_.watch_failed(at(second), std::chrono::seconds(1), "reset");
    EXPECT_FALSE(detector_.outage()) << second;
    detector_.probe_succeeded(both_clocks_at(second + 4));
  }
}

TEST_F(Outages, OneLastsUntilTheLastWatchHasBeenTriedAgain) {
  detector_.watch_failed(at(10), std::chrono::seconds(20), "refused");
  detector_.watch_failed(at(11), std::chrono::seconds(1), "refused");
  detector_.probe_succeeded(both_clocks_at(31));
  EXPECT_TRUE(detector_.outage());
  detector_.probe_succeeded(both_clocks_at(32));
  EXPECT_FALSE(detector_.outage());
}

}  // namespace
}  // namespace alicorn::cluster
