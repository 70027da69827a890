#pragma once

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <cstdint>
#include <string>

#include "base/time.h"
#include "model/start_estimate.h"

namespace alicorn {

constexpr std::chrono::days kForecastHorizon(30);

// When the pods that waited at one moment start, if no others come.
struct Forecast {
  Instant as_of;
  absl::flat_hash_map<std::string, StartOrWhyNot> starts;  // By UID, without placeholders.
  NoEstimate of_others = NoEstimate::NotYet;
  // When a pod should first end. If none has by then, the forecast is outdated although nothing has changed.
  Instant first_end = kNever;
  std::int64_t work = 0;  // The facts and decisions that it took.
};

}  // namespace alicorn
