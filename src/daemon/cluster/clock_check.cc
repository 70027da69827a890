#include "daemon/cluster/clock_check.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <chrono>
#include <string>
#include <utility>

namespace alicorn::cluster {
namespace {

// This is well above the error of the server's Date header, which has whole seconds.
constexpr Duration kSmallestJump = std::chrono::seconds(5);
constexpr Duration kClockCheckPeriod = std::chrono::seconds(1);
constexpr Duration kServerTimePeriod = std::chrono::seconds(5);

std::string describe_jump(Duration jump) {
  return fmt::format("The system's clock has jumped {} {}",
                     format_duration(std::chrono::round<std::chrono::seconds>(abs(jump))),
                     jump > Duration::zero() ? "ahead" : "back");
}

}  // namespace

ClockCheck::ClockCheck(kube::Client& client, const WallClock& clock, std::function<void(Duration)> on_jump)
    : client_(client), clock_(clock), on_jump_(std::move(on_jump)), timer_(client.loop()) {
  check_in(kClockCheckPeriod);
}

void ClockCheck::check_in(Duration delay) {
  timer_.set(delay, [this] {
    if (abs(clock_.system_lead()) < kSmallestJump) {
      warned_ = false;
      check_in(kClockCheckPeriod);
      return;
    }
    client_.send({.connection = "clock", .path = "/version", .deadline = kSmallestJump, .wants_date = true},
                 {.on_end = [this](const kube::Response& response) { on_server_time(response); }});
  });
}

void ClockCheck::on_server_time(const kube::Response& response) {
  check_in(kServerTimePeriod);
  const Duration jump = clock_.system_lead();
  if (response.failure != kube::Failure::None || abs(jump) < kSmallestJump) return;
  // Behind a proxy that hides the server's time, the system's clock is all there is to go by.
  const Duration server_lead = response.date ? *response.date - clock_.now() : jump;
  if (abs(server_lead - jump) < abs(server_lead)) {
    log_->warn("{}, and the scheduler's time follows it.", describe_jump(jump));
    on_jump_(jump);
  } else if (!std::exchange(warned_, true)) {
    log_->warn("{}, but the API server's has not, so the scheduler keeps its own time.", describe_jump(jump));
  }
}

}  // namespace alicorn::cluster
