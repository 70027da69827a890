#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "api/metrics/finished_applications.h"
#include "api/metrics/histogram.h"
#include "api/metrics/stopwatch.h"
#include "api/role.h"
#include "model/cause.h"

namespace alicorn::api {

// The metrics that are recorded as things happen, since no view holds them.
struct RecordedMetrics {
  static constexpr std::array kBindBounds = {0.005, 0.01, 0.025, 0.05, 0.1,  0.25, 0.5,
                                             1.0,   2.5,  5.0,   10.0, 30.0, 120.0};
  static constexpr std::array kPendingBounds = {1.0, 2.0, 5.0, 15.0, 60.0, 300.0, 900.0, 3600.0, 14400.0, 86400.0};

  Timings timings;
  Histogram binds{kBindBounds};
  std::map<std::string, std::map<Cause, Histogram>> waits_by_queue;
  std::map<std::tuple<std::string, std::string, int>, std::uint64_t> api_errors;  // By verb, resource and status.
  Duration outage{};
  FinishedApplications finished;
  std::uint64_t loads_accepted = 0;
  std::uint64_t loads_refused = 0;
  bool configuration_refused = false;
  std::optional<Instant> usage_stored_through;
  std::uint64_t usage_store_failures = 0;
  Role role = Role::Leader;
};

}  // namespace alicorn::api
