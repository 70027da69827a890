#pragma once

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "config/admission_settings.h"
#include "config/config_entries.h"
#include "config/settings.h"

namespace alicorn {

constexpr std::string_view kPolicyGroupKey = "service.policyGroup";
constexpr std::string_view kSchedulerNamesKey = "alicorn.schedulerNames";
constexpr std::string_view kHotRefreshKey = "service.enableConfigHotRefresh";

std::optional<SchedulerNames> parse_scheduler_names(std::string_view list);

// Whether the setting affects scheduling, and not just the webhook, the log, the event routes or the client.
bool is_scheduling_setting(std::string_view key);

// A service.*, kubernetes.* or alicorn.* value that cannot be read is an error. Any other is skipped with a warning.
std::expected<Settings, ConfigurationError> read_settings(const ConfigEntries& entries,
                                                          std::vector<std::string>& warnings);

// A value that cannot be read is replaced by the default, with a warning.
AdmissionSettings read_admission_settings(const ConfigEntries& entries, std::vector<std::string>& warnings);

// Puts back the running value of each setting that only a restart can change, with a warning if it differed.
void keep_restart_only_settings(Settings& settings, const Settings& running, std::vector<std::string>& warnings);

}  // namespace alicorn
