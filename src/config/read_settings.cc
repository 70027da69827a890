#include "config/read_settings.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>

#include "config/plain_values.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

constexpr std::string_view kClusterIdKey = "service.clusterId";
constexpr std::string_view kVolumeBindTimeoutKey = "service.volumeBindTimeout";
constexpr std::string_view kDisableGangsKey = "service.disableGangScheduling";
constexpr std::string_view kPlaceholderImageKey = "service.placeholderImage";
constexpr std::string_view kPlaceholderUserKey = "service.placeholderRunAsUser";
constexpr std::string_view kPlaceholderGroupKey = "service.placeholderRunAsGroup";
constexpr std::string_view kPlaceholderFsGroupKey = "service.placeholderFsGroup";
constexpr std::string_view kInstanceTypeKey = "service.nodeInstanceTypeNodeLabelKey";
constexpr std::string_view kDocumentedInstanceTypeKey = "service.instanceTypeNodeLabelKey";
constexpr std::string_view kQpsKey = "kubernetes.qps";
constexpr std::string_view kBurstKey = "kubernetes.burst";
constexpr std::string_view kUniqueAppIdKey = "admissionController.filtering.generateUniqueAppId";
constexpr std::string_view kDaemonSetNamespacesKey = "alicorn.daemonSetNamespaces";
constexpr std::string_view kMaxGangMembersKey = "alicorn.maxGangMembers";
constexpr std::string_view kHoldNodesKey = "alicorn.holdMaxNodePercent";
constexpr std::string_view kHoldStallKey = "alicorn.holdStallTimeout";
constexpr std::string_view kTopologyLevelsKey = "alicorn.topology.levels";
constexpr std::string_view kDeviceClassesKey = "alicorn.deviceClasses";
constexpr std::string_view kGroupStartKey = "alicorn.groupStartTimeout";
constexpr std::string_view kGroupRecoveryKey = "alicorn.groupRecoveryTimeout";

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

std::optional<Expressions> parse_expressions(std::string_view list) {
  Expressions expressions;
  for (const auto item : std::views::split(list, ',')) {
    const std::string_view text = trimmed({item.begin(), item.end()});
    if (text.empty()) continue;
    expressions.each.push_back({.expression = std::string(text), .compiled = compile_expression(text)});
    if (!expressions.each.back().compiled->ok()) return std::nullopt;
  }
  return expressions;
}

const RE2& dns_label_pattern() {
  static const RE2 pattern("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  return pattern;
}

std::optional<std::string> parse_dns_label(std::string_view text) {
  return RE2::FullMatch(text, dns_label_pattern()) ? std::optional<std::string>(text) : std::nullopt;
}

std::optional<std::vector<std::string>> parse_names(std::string_view list, const RE2& pattern) {
  std::vector<std::string> names;
  for (const auto item : std::views::split(list, ',')) {
    const std::string_view name = trimmed({item.begin(), item.end()});
    if (name.empty()) continue;
    if (!RE2::FullMatch(name, pattern)) return std::nullopt;
    names.emplace_back(name);
  }
  return names;
}

std::optional<std::vector<std::string>> parse_namespaces(std::string_view list) {
  return parse_names(list, dns_label_pattern());
}

std::optional<std::vector<std::string>> parse_topology_levels(std::string_view list) {
  static const RE2 pattern("([-.a-z0-9]{1,253}/)?[[:alnum:]]([-_.[:alnum:]]{0,61}[[:alnum:]])?");
  auto levels = parse_names(list, pattern);
  if (!levels || levels->size() > limits::kTopologyLevels) return std::nullopt;
  const auto is_repeated = [&](const std::string& level) { return std::ranges::count(*levels, level) > 1; };
  return std::ranges::any_of(*levels, is_repeated) ? std::nullopt : levels;
}

// The resource must be an extended one, or devices would be added to a queue's memory or to its pods.
std::optional<StringMap> parse_device_classes(std::string_view list) {
  static const RE2 pattern(R"(([a-z0-9](?:[-.a-z0-9]{0,251}[a-z0-9])?)\s*=\s*)"
                           R"(([-.a-z0-9]{1,253}/[[:alnum:]](?:[-_.[:alnum:]]{0,61}[[:alnum:]])?))");
  const auto pairs = parse_names(list, pattern);
  if (!pairs) return std::nullopt;
  StringMap resources;
  for (const std::string& pair : *pairs) {
    std::string device_class;
    std::string resource;
    RE2::FullMatch(pair, pattern, &device_class, &resource);
    if (!resources.emplace(std::move(device_class), std::move(resource)).second) return std::nullopt;
  }
  return resources;
}

std::optional<std::size_t> parse_percent(std::string_view text) {
  const std::optional<std::size_t> percent = parse_decimal<std::size_t>(text);
  return percent <= 100U ? percent : std::nullopt;
}

std::optional<Duration> parse_timeout(std::string_view text) {
  const std::optional<Duration> timeout = parse_duration(text);
  return timeout >= std::chrono::seconds(1) && timeout <= std::chrono::days(365) ? timeout : std::nullopt;
}

std::optional<std::int64_t> parse_positive_count(std::string_view text) {
  const std::optional<std::int64_t> count = parse_decimal<std::int64_t>(trimmed(text));
  return count > 0 ? count : std::nullopt;
}

constexpr SettingType<std::vector<std::string>> kNamespacesSetting = {
    parse_namespaces, "a list of namespaces",
    "Write their whole names with commas between, such as kube-system,monitoring."};
constexpr SettingType<SchedulerNames> kSchedulerNamesSetting = {
    parse_scheduler_names, "a list of scheduler names",
    "Write at least one, with commas between, such as yunikorn,volcano."};
constexpr SettingType<std::vector<std::string>> kLevelsSetting = {
    parse_topology_levels, "a list of node labels",
    "Write up to 16 different label keys, widest first, with commas between, such as "
    "example.com/block,example.com/rack."};
constexpr SettingType<StringMap> kDeviceClassesSetting = {
    parse_device_classes, "a list of DeviceClasses with their resources",
    "Write each class once as class=resource, with a domain in the resource and with commas between, such as "
    "gpu.nvidia.com=nvidia.com/gpu."};
constexpr SettingType<std::int64_t> kPositiveCountSetting = {parse_positive_count, "a count above zero",
                                                             "Write only digits."};
constexpr SettingType<std::size_t> kPercentSetting = {parse_percent, "a percentage",
                                                      "Write a whole number from 0 to 100, without a % sign."};
constexpr SettingType<Duration> kTimeoutSetting = {parse_timeout, "a duration from 1s to 8760h",
                                                   "Write it with a unit, such as 30m or 4h."};
constexpr SettingType<bool> kSwitchSetting = {parse_switch, "a boolean", "Write true or false."};
constexpr SettingType<Duration> kDurationSetting = {parse_duration, "a duration",
                                                    "Write it with a unit, such as 30s or 1h30m."};
constexpr SettingType<int> kIntegerSetting = {parse_decimal<int>, "a 32-bit integer", "Write only digits."};
constexpr SettingType<std::int64_t> kIdSetting = {parse_decimal<std::int64_t>, "a numeric id", "Write only digits."};
constexpr SettingType<std::size_t> kCountSetting = {parse_decimal<std::size_t>, "a count", "Write only digits."};
constexpr SettingType<LogLevel> kLogLevelSetting = {parse_log_level, "a log level",
                                                    "Write DEBUG, INFO, WARN, ERROR, DPANIC, PANIC or FATAL."};
constexpr SettingType<Expressions> kExpressionsSetting = {parse_expressions, "a list of regular expressions",
                                                          "Write them in RE2's syntax, with commas only between them."};
constexpr SettingType<std::string> kServiceNameSetting = {parse_dns_label, "the name of a Service",
                                                          "Write at most 63 lower-case letters, digits and hyphens."};

struct SettingsReader {
  const ConfigEntries& entries;
  std::vector<std::string>& warnings;
  ConfigurationError error;

  template <typename Value>
  std::optional<Value> read(std::string_view key, const SettingType<Value>& type) {
    const ConfigEntry* entry = find_value(entries, key);
    if (entry == nullptr) return std::nullopt;
    if (auto value = type.parse(entry->value)) return value;
    const ConfigProblem problem = {.cause = fmt::format("{} is not {}.", in_quotes(entry->value), type.noun),
                                   .fix = std::string(type.fix)};
    if (key.starts_with("service.") || key.starts_with("kubernetes.") || key.starts_with("alicorn.")) {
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

  PlaceholderSettings read_placeholders() {
    PlaceholderSettings placeholders = {.run_as_user = read(kPlaceholderUserKey, kIdSetting).value_or(0),
                                        .run_as_group = read(kPlaceholderGroupKey, kIdSetting).value_or(0),
                                        .fs_group = read(kPlaceholderFsGroupKey, kIdSetting).value_or(0)};
    const ConfigEntry* image = find_value(entries, kPlaceholderImageKey);
    // The API server refuses an image that is empty or has white space around it.
    if (image != nullptr && !trimmed(image->value).empty()) placeholders.image = trimmed(image->value);
    return placeholders;
  }

  PodGroupSettings read_pod_groups() {
    PodGroupSettings groups;
    if (const auto wait = read(kGroupStartKey, kTimeoutSetting)) groups.start_timeout = *wait;
    if (const auto wait = read(kGroupRecoveryKey, kTimeoutSetting)) groups.recovery_timeout = *wait;
    return groups;
  }

  // YuniKorn's source and its manual spell the key differently. The source's spelling wins.
  std::optional<std::string> read_instance_type_label() const {
    for (const std::string_view key : {kInstanceTypeKey, kDocumentedInstanceTypeKey}) {
      const ConfigEntry* entry = find_value(entries, key);
      if (entry != nullptr && !trimmed(entry->value).empty()) return std::string(trimmed(entry->value));
    }
    return std::nullopt;
  }

  // Zero records means the default, but zero streams means none.
  EventSettings read_events() {
    EventSettings events;
    if (const auto on = read("event.trackingEnabled", kSwitchSetting)) events.tracking = *on;
    if (const auto count = read("event.ringBufferCapacity", kCountSetting); count > 0U) events.capacity = *count;
    if (const auto count = read("event.RESTResponseSize", kCountSetting); count > 0U) events.most_in_reply = *count;
    if (const auto count = read("event.maxStreams", kCountSetting)) events.most_streams = *count;
    if (const auto count = read("event.maxStreamsPerHost", kCountSetting)) events.most_streams_per_host = *count;
    return events;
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
            .by_subsystem = sorted_map(std::move(levels))};
  }

  // Nothing acts on these, but a value that would stop YuniKorn is refused, so that going back stays possible.
  void check_unused() {
    read("service.schedulingInterval", kDurationSetting);
    read("service.dispatchTimeout", kDurationSetting);
    read("service.eventChannelCapacity", kIntegerSetting);
  }
};

}  // namespace

std::optional<SchedulerNames> parse_scheduler_names(std::string_view list) {
  static const RE2 pattern("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");
  const auto names = parse_names(list, pattern);
  return names && !names->empty() ? std::optional(SchedulerNames{*names}) : std::nullopt;
}

bool is_scheduling_setting(std::string_view key) {
  return key.starts_with("service.") || key == kUniqueAppIdKey || key == kDaemonSetNamespacesKey ||
         key == kMaxGangMembersKey || key == kHoldNodesKey || key == kHoldStallKey || key == kSchedulerNamesKey ||
         key == kTopologyLevelsKey || key == kGroupStartKey || key == kGroupRecoveryKey || key == kDeviceClassesKey;
}

std::expected<Settings, ConfigurationError> read_settings(const ConfigEntries& entries,
                                                          std::vector<std::string>& warnings) {
  SettingsReader reader{.entries = entries, .warnings = warnings};
  Settings settings;
  if (const ConfigEntry* entry = find_value(entries, kClusterIdKey)) settings.cluster_id = entry->value;
  if (const ConfigEntry* entry = find_value(entries, kPolicyGroupKey)) settings.policy_group = entry->value;
  if (const auto on = reader.read(kHotRefreshKey, kSwitchSetting)) settings.hot_refresh = *on;
  if (const auto on = reader.read(kUniqueAppIdKey, kSwitchSetting)) settings.generate_unique_app_id = *on;
  if (const auto wait = reader.read(kVolumeBindTimeoutKey, kDurationSetting)) settings.volume_bind_timeout = *wait;
  if (const auto off = reader.read(kDisableGangsKey, kSwitchSetting)) settings.gangs = !*off;
  if (const auto wait = reader.read("health.checkInterval", kDurationSetting)) settings.health_check_interval = *wait;
  if (const auto label = reader.read_instance_type_label()) settings.instance_type_label = *label;
  if (const auto most = reader.read(kMaxGangMembersKey, kPositiveCountSetting)) settings.max_gang_members = *most;
  if (const auto on = reader.read("alicorn.rest.anonymous", kSwitchSetting)) settings.anonymous_rest = *on;
  if (const auto most = reader.read(kHoldNodesKey, kPercentSetting)) settings.holds.most_nodes_percent = *most;
  if (const auto wait = reader.read(kHoldStallKey, kTimeoutSetting)) settings.holds.stall_timeout = *wait;
  settings.daemon_set_namespaces = reader.read(kDaemonSetNamespacesKey, kNamespacesSetting);
  settings.scheduler_names = reader.read(kSchedulerNamesKey, kSchedulerNamesSetting).value_or(SchedulerNames());
  if (auto levels = reader.read(kTopologyLevelsKey, kLevelsSetting)) settings.topology_levels = *std::move(levels);
  settings.device_classes = reader.read(kDeviceClassesKey, kDeviceClassesSetting).value_or(StringMap());
  settings.pod_groups = reader.read_pod_groups();
  settings.placeholders = reader.read_placeholders();
  settings.placeholders.scheduler_name = settings.scheduler_names.own();
  settings.events = reader.read_events();
  settings.qps = reader.read_rate(kQpsKey);
  settings.burst = reader.read_rate(kBurstKey);
  settings.log_levels = reader.read_log_levels();
  reader.check_unused();
  if (!reader.error.message.empty()) return std::unexpected(std::move(reader.error));
  return settings;
}

AdmissionSettings read_admission_settings(const ConfigEntries& entries, std::vector<std::string>& warnings) {
  SettingsReader reader{.entries = entries, .warnings = warnings};
  const auto read = [&reader](std::string_view key, const auto& type, std::string_view fallback = "") {
    return reader.read(fmt::format("admissionController.{}", key), type).value_or(*type.parse(fallback));
  };
  return {.service_name = read("webHook.amServiceName", kServiceNameSetting, "yunikorn-admission-controller-service"),
          .scheduler_names = reader.read(kSchedulerNamesKey, kSchedulerNamesSetting).value_or(SchedulerNames()),
          .processed = {.wanted = read("filtering.processNamespaces", kExpressionsSetting),
                        .excepted = read("filtering.bypassNamespaces", kExpressionsSetting, "^kube-system$")},
          .labelled = {.wanted = read("filtering.labelNamespaces", kExpressionsSetting),
                       .excepted = read("filtering.noLabelNamespaces", kExpressionsSetting)},
          .generate_unique_app_id = reader.read(kUniqueAppIdKey, kSwitchSetting).value_or(false),
          .bypass_auth = read("accessControl.bypassAuth", kSwitchSetting, "false"),
          .trust_controllers = read("accessControl.trustControllers", kSwitchSetting, "true"),
          .system_users = read("accessControl.systemUsers", kExpressionsSetting, "^system:serviceaccount:kube-system:"),
          .external_users = read("accessControl.externalUsers", kExpressionsSetting),
          .external_groups = read("accessControl.externalGroups", kExpressionsSetting)};
}

void keep_restart_only_settings(Settings& settings, const Settings& running, std::vector<std::string>& warnings) {
  const auto keep = [&](std::string_view key, auto& value, const auto& running_value) {
    if (value == running_value) return;
    value = running_value;
    warnings.push_back(fmt::format("{} has changed, but keeps its old value until the scheduler is restarted.", key));
  };
  keep(kClusterIdKey, settings.cluster_id, running.cluster_id);
  keep(kPolicyGroupKey, settings.policy_group, running.policy_group);
  keep(kVolumeBindTimeoutKey, settings.volume_bind_timeout, running.volume_bind_timeout);
  keep(kDisableGangsKey, settings.gangs, running.gangs);
  keep(kPlaceholderImageKey, settings.placeholders.image, running.placeholders.image);
  keep(kPlaceholderUserKey, settings.placeholders.run_as_user, running.placeholders.run_as_user);
  keep(kPlaceholderGroupKey, settings.placeholders.run_as_group, running.placeholders.run_as_group);
  keep(kPlaceholderFsGroupKey, settings.placeholders.fs_group, running.placeholders.fs_group);
  keep(kInstanceTypeKey, settings.instance_type_label, running.instance_type_label);
  keep(kSchedulerNamesKey, settings.scheduler_names, running.scheduler_names);
  settings.placeholders.scheduler_name = running.placeholders.scheduler_name;
  keep(kQpsKey, settings.qps, running.qps);
  keep(kBurstKey, settings.burst, running.burst);
  keep(kUniqueAppIdKey, settings.generate_unique_app_id, running.generate_unique_app_id);
  // No ConfigMap sets these, and a preview must not lose them.
  settings.reservations = running.reservations;
  settings.own_namespace = running.own_namespace;
}

}  // namespace alicorn
