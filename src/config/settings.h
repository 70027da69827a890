#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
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

constexpr std::string_view kDefaultSchedulerName = "yunikorn";

// The values of spec.schedulerName that we serve. Never empty.
struct SchedulerNames {
  std::vector<std::string> all = {std::string(kDefaultSchedulerName)};

  bool contains(std::string_view name) const;
  // The one that we write on pods.
  std::string_view own() const { return contains(kDefaultSchedulerName) ? kDefaultSchedulerName : all.front(); }
  bool operator==(const SchedulerNames&) const = default;
};

struct PlaceholderSettings {
  std::string scheduler_name = std::string(kDefaultSchedulerName);
  std::string image = "registry.k8s.io/pause:3.7";
  std::int64_t run_as_user = 0;  // For each of the three, 0 sets nothing.
  std::int64_t run_as_group = 0;
  std::int64_t fs_group = 0;

  bool operator==(const PlaceholderSettings&) const = default;
};

struct EventSettings {
  bool tracking = true;
  std::size_t capacity = 100'000;
  std::size_t most_in_reply = 10'000;
  std::size_t most_streams = 100;
  std::size_t most_streams_per_host = 15;
};

// The bounds on the room that is held for waiting pods and gangs.
struct HoldSettings {
  std::size_t most_nodes_percent = 10;  // Beyond the largest hold.
  Duration stall_timeout = std::chrono::hours(1);
};

struct PodGroupSettings {
  Duration start_timeout = std::chrono::minutes(10);     // How long the rest of minResources is kept.
  Duration recovery_timeout = std::chrono::minutes(30);  // How long a gang may stay below its minimum.
};

// The service settings of the ConfigMaps.
struct Settings {
  std::string cluster_id = "mycluster";
  std::string policy_group = "queues";
  bool hot_refresh = true;
  bool generate_unique_app_id = false;
  std::string instance_type_label = "node.kubernetes.io/instance-type";
  Duration health_check_interval = std::chrono::seconds(30);
  bool gangs = true;
  bool reservations = true;  // From the environment.
  std::int64_t max_gang_members = limits::kDefaultGangMembers;
  std::string own_namespace;                                      // From the environment.
  std::optional<std::vector<std::string>> daemon_set_namespaces;  // Unset, kube-system and our own.
  SchedulerNames scheduler_names;
  std::vector<std::string> topology_levels;  // Node labels, widest first.
  StringMap device_classes;                  // For a DeviceClass, the resource as which its devices are counted.
  PodGroupSettings pod_groups;
  HoldSettings holds;
  PlaceholderSettings placeholders;
  EventSettings events;
  bool anonymous_rest = false;  // The plain ports show everything to everybody.
  Duration volume_bind_timeout = std::chrono::minutes(10);
  std::optional<int> qps;  // Unset, only the number of requests in flight is bounded.
  std::optional<int> burst;
  LogLevels log_levels;

  // An owner reference is its author's claim, so a DaemonSet's pods have their special rights only there.
  bool trusts_daemon_sets_in(std::string_view namespace_name) const;
};

}  // namespace alicorn
