#include "http/limits.h"

#include <gmock/gmock.h>

#include "http/descriptors.h"
#include "http/slow_client_detector.h"

namespace alicorn::http {
namespace {

TEST(Limits, LeaveDescriptorsToTheProcessAndConnectionsToProbes) {
  for (const Limits& wanted : {Limits(), kWebhookLimits}) {
    for (const std::size_t descriptors : {32, 64, 256, 1024, 2048, 1 << 20}) {
      const Limits limits = within_descriptors(wanted, descriptors);
      EXPECT_LE(limits.connections.in_all + (limits.requests.in_all * limits.descriptors_per_request),
                descriptors - std::min(descriptors / 2, kReservedDescriptors));
      EXPECT_GT(limits.connections.in_all, limits.requests.in_all);
      EXPECT_GT(limits.connections.per_address, limits.requests.per_address);
      EXPECT_GT(limits.requests.in_all, limits.requests.per_address);
    }
    EXPECT_EQ(within_descriptors(wanted, 1 << 20).connections.in_all, wanted.connections.in_all);
    EXPECT_GE(wanted.large_body_bytes.per_address, wanted.body_bytes);
  }
}

TEST(SlowClientDetector, NeitherAFastStartNorATrickleHidesASlowClient) {
  constexpr auto kStep = std::chrono::milliseconds(400);
  SlowClientDetector detector(std::chrono::seconds(1));
  SlowClientDetector::Clock::time_point now;
  const auto slow_after = [&](int steps, std::size_t bytes_each) {
    for (int i = 0; i < steps; ++i) {
      detector.begin(now);
      detector.end(now += kStep, bytes_each);
    }
    return detector.is_slow(now);
  };
  EXPECT_FALSE(slow_after(100, kLeastBytesPerSecond));
  EXPECT_FALSE(detector.is_slow(now += std::chrono::hours(1))) << "the server's own time does not count";
  EXPECT_TRUE(slow_after(3, 1));
  EXPECT_FALSE(slow_after(2, kLeastBytesPerSecond));
}

}  // namespace
}  // namespace alicorn::http
