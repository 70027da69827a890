#include "config/review/load_file.h"

#include <fmt/core.h>

#include <string>
#include <utility>

#include "config/review/review.h"
#include "config/review/wrappers.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

bool has_entry(const ConfigMapData& map, const std::string& key) {
  return map.data.contains(key) || map.binary_data.contains(key + ".gz");
}

std::vector<ConfigProblem> without_lines(const ConfigurationError& error) {
  std::vector<ConfigProblem> problems;
  problems.reserve(error.problems.size());
  for (const auto& [config_map, key, problem] : error.problems) {
    problems.push_back(
        {.cause = fmt::format("In {}/{}: {}", config_map, printable(key), problem.cause), .fix = problem.fix});
  }
  return problems;
}

}  // namespace

std::expected<LoadedConfiguration, std::vector<ConfigProblem>> load_file(std::string_view text, ConfigMaps maps,
                                                                         const Configuration* running) {
  if (Review review = review_file(text); !review.errors.empty()) return std::unexpected(std::move(review.errors));
  const std::string key = (running == nullptr ? Settings() : running->settings).policy_group + ".yaml";
  Problems reviewed_already;
  const auto wrapped = unwrap(text, reviewed_already, reviewed_already);
  if (wrapped) {
    if (wrapped->defaults.given) maps.defaults = wrapped->defaults.content;
    if (wrapped->overrides.given) maps.overrides = wrapped->overrides.content;
  } else {
    maps.overrides.binary_data.erase(key + ".gz");
    maps.overrides.data[key] = text;
  }

  auto loaded = load_configuration(maps.defaults, maps.overrides, running);
  if (!loaded) return std::unexpected(without_lines(loaded.error()));
  if (loaded->queues_refused) return std::unexpected(without_lines(*loaded->queues_refused));
  if (wrapped && has_entry(wrapped->defaults.content, key) && has_entry(maps.overrides, key)) {
    loaded->warnings.push_back(fmt::format("The {} in {} has no effect, since {} has one too.", printable(key),
                                           kDefaultsConfigMap, kOverridesConfigMap));
  }
  return std::move(*loaded);
}

}  // namespace alicorn
