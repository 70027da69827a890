#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/sorted_map.h"
#include "config/problems.h"
#include "config/queue_file.h"
#include "config/settings.h"

namespace alicorn {

constexpr std::string_view kDefaultsConfigMap = "yunikorn-defaults";
constexpr std::string_view kOverridesConfigMap = "yunikorn-configs";

// An absent ConfigMap is an empty one.
struct ConfigMapData {
  StringMap data;
  StringMap binary_data;  // Raw bytes, already decoded from base64.

  bool operator==(const ConfigMapData&) const = default;
};

struct ConfigMaps {
  ConfigMapData defaults;
  ConfigMapData overrides;

  bool operator==(const ConfigMaps&) const = default;
};

struct Configuration {
  Settings settings;
  std::shared_ptr<const QueueFile> queues;
  StringMap extra;     // The merged entries whose key does not end in ".yaml".
  ConfigMaps sources;  // The unmerged ConfigMaps, to which a proposed change is applied.
};

struct EntryProblem {
  std::string_view config_map;
  std::string key;
  ConfigProblem problem;
};

struct ConfigurationError {
  std::string config_map;  // The name of the ConfigMap at fault.
  std::string message;     // The place, the cause and the fix; one line for each problem.
  std::vector<EntryProblem> problems;
  std::string refused_text;  // What was refused, as a file to correct: the queue file, or else manifests.
};

struct LoadedConfiguration {
  std::shared_ptr<const Configuration> configuration;
  std::vector<std::string> warnings;
  // Set if a reload met a bad queue file: `configuration` then has the new settings and the running queues.
  std::optional<ConfigurationError> queues_refused;
};

// Merges and validates the two ConfigMaps. `running` is null at start-up; on a reload, restart-only settings keep
// its values, and an unchanged queue file keeps its pointer.
std::expected<LoadedConfiguration, ConfigurationError> load_configuration(const ConfigMapData& defaults,
                                                                          const ConfigMapData& overrides,
                                                                          const Configuration* running);

}  // namespace alicorn
