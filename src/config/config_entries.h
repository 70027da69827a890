#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "base/sorted_map.h"
#include "config/configuration.h"

namespace alicorn {

struct ConfigEntry {
  std::string value;
  std::string_view config_map;  // The ConfigMap that the entry came from.
};

using ConfigEntries = SortedMap<ConfigEntry>;

// Overrides beat defaults, key by key. Within one ConfigMap, the binaryData entry KEY.gz beats the data entry KEY.
std::expected<ConfigEntries, ConfigurationError> merge_config_maps(const ConfigMapData& defaults,
                                                                   const ConfigMapData& overrides);

// The error keeps the name of the first ConfigMap at fault.
void add_problem(ConfigurationError& error, EntryProblem problem);

}  // namespace alicorn
