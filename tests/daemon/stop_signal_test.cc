#include "daemon/stop_signal.h"

#include <gtest/gtest.h>

#include <csignal>
#include <thread>

namespace alicorn {
namespace {

TEST(StopSignal, EitherSignalIsRememberedForEveryWait) {
  for (const int signal : {SIGTERM, SIGINT}) {
    const StopSignal stop;
    EXPECT_FALSE(stop.wait_for(Duration::zero()));
    ASSERT_EQ(std::raise(signal), 0);
    stop.wait();
    EXPECT_TRUE(stop.wait_for(Duration::zero()));
  }
}

TEST(StopSignal, AnotherThreadMayAskForTheStop) {
  const StopSignal stop;
  const std::jthread asker([&stop] { stop.request(); });
  EXPECT_TRUE(stop.wait_for(std::chrono::seconds(20)));
}

}  // namespace
}  // namespace alicorn
