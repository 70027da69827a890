#include "daemon/forecaster.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/forecast/make_forecast.h"

namespace alicorn {
namespace {

constexpr Duration kLeastForecastPause = std::chrono::seconds(1);
// A pod that is past its limit, or terminating, is expected to end at any moment.
constexpr Duration kLeastForecastLife = std::chrono::seconds(10);

}  // namespace

Forecaster::Forecaster(EngineLoop& loop) : loop_(loop), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Forecaster::run(const std::stop_token& stop) {
  constexpr int kNicest = 19;
  loop_.on_change_while_pods_wait([changes = changes_] {
    const std::scoped_lock lock(changes->mutex);
    if (!std::exchange(changes->any, true)) changes->noted.notify_one();
  });
  setpriority(PRIO_PROCESS, gettid(), kNicest);
  Clock::time_point outdated_at = Clock::time_point::max();
  Clock::time_point allowed_at;
  while (true) {
    {
      std::unique_lock lock(changes_->mutex);
      changes_->noted.wait_until(lock, stop, allowed_at, [] { return false; });
      changes_->noted.wait_until(lock, stop, outdated_at, [this] { return changes_->any; });
      changes_->any = false;
    }
    if (stop.stop_requested()) return;
    const Clock::time_point start = Clock::now();
    outdated_at = forecast(stop);
    const Clock::time_point end = Clock::now();
    allowed_at = end + std::max(kLeastForecastPause, RequestPacer::kPausePerCost * (end - start));
  }
}

Forecaster::Clock::time_point Forecaster::forecast(const std::stop_token& stop) {
  const Snapshot snapshot = loop_.snapshot(kMostWork);
  if (!snapshot.configuration) return Clock::time_point::max();
  const Clock::time_point start = Clock::now();
  const auto should_stop = [&] { return stop.stop_requested() || Clock::now() > start + kLongestRun; };
  const auto made = std::make_shared<const Forecast>(
      sim::make_forecast(snapshot, {.most_work = kMostWork, .should_stop = should_stop}));
  loop_.post(ForecastMade{made});
  if (made->starts.empty()) return Clock::time_point::max();
  // The horizon moves too, so no forecast lasts for ever.
  return start + std::clamp<Duration>(made->first_end - made->as_of, kLeastForecastLife, std::chrono::hours(1));
}

}  // namespace alicorn
