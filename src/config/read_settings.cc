#include "config/read_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "config/plain_values.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

constexpr std::string_view kClusterIdKey = "service.clusterId";
constexpr std::string_view kVolumeBindTimeoutKey = "service.volumeBindTimeout";
constexpr std::string_view kQpsKey = "kubernetes.qps";
constexpr std::string_view kBurstKey = "kubernetes.burst";
constexpr std::string_view kUniqueAppIdKey = "admissionController.filtering.generateUniqueAppId";

template <typename Value>
struct SettingType {
  std::optional<Value> (*parse)(std::string_view);
  std::string_view noun;
  std::string_view fix;
};

std::optional<LogLevel> parse_log_level(std::string_view text) {
  static constexpr std::array kNames = {"debug", "info", "warn", "error", "dpanic", "panic", "fatal"};
  constexpr int kLowest = std::to_underlying(LogLevel::Debug);
  const auto position = std::ranges::find(kNames, lower_case(text)) - kNames.begin();
  const int level = parse_decimal<int>(text).value_or(kLowest + static_cast<int>(position));
  if (level < kLowest || level > std::to_underlying(LogLevel::Fatal)) return std::nullopt;
  return static_cast<LogLevel>(level);
}

constexpr SettingType<bool> kSwitchSetting = {parse_switch, "a boolean", "Write true or false."};
constexpr SettingType<Duration> kDurationSetting = {parse_duration, "a duration",
                                                    "Write it with a unit, such as 30s or 1h30m."};
constexpr SettingType<int> kIntegerSetting = {parse_decimal<int>, "a 32-bit integer", "Write only digits."};
constexpr SettingType<std::int64_t> kIdSetting = {parse_decimal<std::int64_t>, "a numeric id", "Write only digits."};
constexpr SettingType<LogLevel> kLogLevelSetting = {parse_log_level, "a log level",
                                                    "Write DEBUG, INFO, WARN, ERROR, DPANIC, PANIC or FATAL."};

struct SettingsReader {
  const ConfigEntries& entries;
  std::vector<std::string>& warnings;
  ConfigurationError error;

  template <typename Value>
  std::optional<Value> read(std::string_view key, const SettingType<Value>& type) {
    const ConfigEntry* entry = entries.find(key);
    if (entry == nullptr) return std::nullopt;
    if (const auto value = type.parse(entry->value)) return value;
    const ConfigProblem problem = {.cause = fmt::format("{} is not {}.", in_quotes(entry->value), type.noun),
                                   .fix = std::string(type.fix)};
    if (key.starts_with("service.") || key.starts_with("kubernetes.")) {
      add_problem(error, {entry->config_map, std::string(key), problem});
    } else {
      warnings.push_back(
          fmt::format("{}/{} Until then it is ignored.", entry->config_map, describe(problem, printable(key))));
    }
    return std::nullopt;
  }

  // Kubernetes clients take a negative rate as no limit, and zero as not set.
  std::optional<int> read_rate(std::string_view key) {
    const auto rate = read(key, kIntegerSetting);
    return rate > 0 ? rate : std::nullopt;
  }

  LogLevels read_log_levels() {
    constexpr std::string_view kPrefix = "log.";
    constexpr std::string_view kSuffix = ".level";
    std::vector<std::pair<std::string, LogLevel>> levels;
    for (const auto& [key, entry] : entries) {
      if (key.size() <= kPrefix.size() + kSuffix.size() || !key.starts_with(kPrefix) || !key.ends_with(kSuffix))
        continue;
      const auto level = read(key, kLogLevelSetting);
      if (level) levels.emplace_back(key.substr(kPrefix.size(), key.size() - kPrefix.size() - kSuffix.size()), *level);
    }
    return {.overall = read("log.level", kLogLevelSetting).value_or(LogLevel::Info),
            .by_subsystem = SortedMap(std::move(levels))};
  }

  // Nothing acts on these, but a value that would stop YuniKorn is refused, so that going back stays possible.
  void check_unused() {
    read("service.schedulingInterval", kDurationSetting);
    read("service.dispatchTimeout", kDurationSetting);
    read("service.eventChannelCapacity", kIntegerSetting);
    read("service.disableGangScheduling", kSwitchSetting);
    read("service.placeholderRunAsUser", kIdSetting);
    read("service.placeholderRunAsGroup", kIdSetting);
    read("service.placeholderFsGroup", kIdSetting);
  }
};

}  // namespace

std::expected<Settings, ConfigurationError> read_settings(const ConfigEntries& entries,
                                                          std::vector<std::string>& warnings) {
  SettingsReader reader{.entries = entries, .warnings = warnings};
  Settings settings;
  if (const ConfigEntry* entry = entries.find(kClusterIdKey)) settings.cluster_id = entry->value;
  if (const ConfigEntry* entry = entries.find(kPolicyGroupKey)) settings.policy_group = entry->value;
  if (const auto on = reader.read("service.enableConfigHotRefresh", kSwitchSetting)) settings.hot_refresh = *on;
  if (const auto on = reader.read(kUniqueAppIdKey, kSwitchSetting)) settings.generate_unique_app_id = *on;
  if (const auto wait = reader.read(kVolumeBindTimeoutKey, kDurationSetting)) settings.volume_bind_timeout = *wait;
  settings.qps = reader.read_rate(kQpsKey);
  settings.burst = reader.read_rate(kBurstKey);
  settings.log_levels = reader.read_log_levels();
  reader.check_unused();
  if (!reader.error.message.empty()) return std::unexpected(std::move(reader.error));
  return settings;
}

void keep_restart_only_settings(Settings& settings, const Settings& running, std::vector<std::string>& warnings) {
  const auto keep = [&](std::string_view key, auto field) {
    if (settings.*field == running.*field) return;
    settings.*field = running.*field;
    warnings.push_back(fmt::format("{} has changed, but keeps its old value until the scheduler is restarted.", key));
  };
  keep(kClusterIdKey, &Settings::cluster_id);
  keep(kPolicyGroupKey, &Settings::policy_group);
  keep(kVolumeBindTimeoutKey, &Settings::volume_bind_timeout);
  keep(kQpsKey, &Settings::qps);
  keep(kBurstKey, &Settings::burst);
  keep(kUniqueAppIdKey, &Settings::generate_unique_app_id);
}

}  // namespace alicorn
