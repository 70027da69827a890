#include "config/config_entries.h"

#include <fmt/core.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "config/gunzip.h"
#include "config/input_limits.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// A binary entry that cannot be used is an error: skipping it could replace the real queues with the defaults.
void append_entries(const ConfigMapData& map, std::string_view name, std::vector<ConfigEntries::value_type>& entries,
                    ConfigurationError& error) {
  constexpr std::string_view kSuffix = ".gz";
  std::size_t room = kMaxFileBytes;
  for (const auto& [key, packed] : map.binary_data) {
    const auto report = [&, place = key](std::string cause, std::string fix) {
      add_problem(error, {name, place, {.cause = std::move(cause), .fix = std::move(fix)}});
    };
    if (!lower_case(key).ends_with(kSuffix)) {
      report("A key in binaryData must end in .gz.", "Gzip the entry and add .gz to its key, or move it to data.");
    } else if (auto text = gunzip(packed, room)) {
      room -= text->size();
      entries.emplace_back(key.substr(0, key.size() - kSuffix.size()), ConfigEntry{std::move(*text), name});
    } else if (text.error() == GunzipError::Corrupt) {
      report("This is not complete gzip data.", "Compress the file again, and encode it in base64 exactly once.");
    } else {
      report(fmt::format("Unpacked, binaryData is larger than {} MiB.", kMaxFileBytes / kMebibyte),
             "Check that it is the right file, or shorten it.");
      return;
    }
  }
  for (const auto& [key, value] : map.data) entries.emplace_back(key, ConfigEntry{value, name});
}

}  // namespace

std::expected<ConfigEntries, ConfigurationError> merge_config_maps(const ConfigMapData& defaults,
                                                                   const ConfigMapData& overrides) {
  std::vector<ConfigEntries::value_type> strongest_first;
  ConfigurationError error;
  append_entries(overrides, kOverridesConfigMap, strongest_first, error);
  append_entries(defaults, kDefaultsConfigMap, strongest_first, error);
  if (!error.message.empty()) return std::unexpected(std::move(error));
  return sorted_map(std::move(strongest_first));
}

void add_problem(ConfigurationError& error, EntryProblem problem) {
  if (error.message.empty()) {
    error.config_map = problem.config_map;
  } else {
    error.message += '\n';
  }
  error.message += fmt::format("{}/{}", problem.config_map, describe(problem.problem, printable(problem.key)));
  error.problems.push_back(std::move(problem));
}

}  // namespace alicorn
