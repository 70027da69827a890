#include "kube/event_loop.h"

#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <stop_token>

namespace alicorn::kube {
namespace {

using namespace std::chrono_literals;

// Its time passes only while the loop sleeps, or when a test says so.
struct IdleTransport final : Transport {
  void send(RequestId, Request, const Credentials&, ResponseHandlers) override {}
  void abandon(RequestId) override {}
  void flush() override {}
  void run_until(Moment deadline) override { time = deadline; }
  void wake() override {}
  Moment now() const override { return time; }

  Moment time;
};

TEST(EventLoop, IsStuckWhileATaskRunsOnAndNotWhileItIsIdle) {
  IdleTransport transport;
  EventLoop loop(transport, 1);
  Timer timer(loop);
  timer.set(1h, [&] {
    EXPECT_EQ(loop.stuck_for(), 0s);
    transport.time += 40s;
    EXPECT_EQ(loop.stuck_for(), 40s);
    loop.stop();
  });
  loop.run();
}

TEST(EventLoop, IsStuckWhileASideThreadIsOverdue) {
  IdleTransport transport;
  EventLoop loop(transport, 1);
  std::promise<void> released;
  SideThread side(loop);
  Timer timer(loop);
  side.start([&](const std::stop_token&) -> Task {
    released.get_future().wait();
    return [&] {
      timer.set(2s, [&] {
        EXPECT_EQ(loop.stuck_for(), 0s);
        loop.stop();
      });
    };
  });
  timer.set(100s, [&] {
    EXPECT_EQ(loop.stuck_for(), 40s);
    released.set_value();
  });
  loop.run();
}

}  // namespace
}  // namespace alicorn::kube
