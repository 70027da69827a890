#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/sorted_map.h"
#include "base/time.h"

namespace alicorn {

enum class LogLevel : std::int16_t { Debug = -1, Info, Warn, Error, DPanic, Panic, Fatal };

struct LogLevels {
  LogLevel overall = LogLevel::Info;
  SortedMap<LogLevel> by_subsystem;

  // The level of the longest dotted prefix of `subsystem` that has one.
  LogLevel of(std::string_view subsystem) const;
};

// The service settings of the ConfigMaps.
struct Settings {
  std::string cluster_id = "mycluster";
  std::string policy_group = "queues";
  bool hot_refresh = true;
  bool generate_unique_app_id = false;
  Duration volume_bind_timeout = std::chrono::minutes(10);
  std::optional<int> qps;  // Unset, only the number of requests in flight is bounded.
  std::optional<int> burst;
  LogLevels log_levels;
};

}  // namespace alicorn
