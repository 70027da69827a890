#pragma once

#include <cstdint>
#include <functional>

#include "model/forecast.h"
#include "model/snapshot.h"

namespace alicorn::sim {

struct ForecastOptions {
  std::int64_t most_work = 0;  // In facts and decisions. Each object of the snapshot is a fact.
  // Which waiting pods to follow, if not all. The forecast ends once they have started.
  std::function<bool(const PodSpec&)> follows;
  // Asked before each step. It ends the forecast as the limit on work does.
  std::function<bool()> should_stop;
};

// Runs an engine of its own forward from the snapshot. No job comes, and each pod ends when it is expected to.
Forecast make_forecast(const Snapshot& snapshot, const ForecastOptions& options);

}  // namespace alicorn::sim
