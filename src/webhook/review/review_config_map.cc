#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/escape_controls.h"
#include "codec/decode.h"
#include "config/configuration.h"
#include "config/review/review.h"
#include "webhook/review/reviews.h"

namespace alicorn::webhook {
namespace {

// Beyond 4096 characters the API server cuts every warning short, and drops the rest silently.
constexpr std::size_t kRoomForWarnings = 3900;

std::vector<std::string> as_warnings(const std::vector<ConfigProblem>& problems) {
  std::vector<std::string> warnings;
  std::size_t used = 0;
  for (const ConfigProblem& problem : problems) {
    // The API server drops a warning that has a control character.
    warnings.push_back(escape_controls(fmt::format("{} {}", problem.cause, problem.fix)));
    used += warnings.back().size();
    if (used <= kRoomForWarnings) continue;
    warnings.back() =
        fmt::format("And {} more. Run alicorn validate to see all.", problems.size() - warnings.size() + 1);
    break;
  }
  return warnings;
}

// If both ConfigMaps are invalid, it must be possible to fix one of them first.
bool is_old_fault_elsewhere(const ConfigurationError& error, std::string_view name, const ClusterState& cluster) {
  return !std::ranges::any_of(error.problems, [name](const EntryProblem& found) { return found.config_map == name; }) &&
         !load_configuration(cluster.config_map(kDefaultsConfigMap), cluster.config_map(kOverridesConfigMap), nullptr);
}

}  // namespace

Verdict review_config_map(const Admission& admission, const ClusterState& cluster) {
  if (admission.kind != "ConfigMap" || admission.namespace_name != cluster.own_namespace) return {};
  const std::string_view name = admission.object["metadata"]["name"].text();
  if (name != kDefaultsConfigMap && name != kOverridesConfigMap) return {};

  const ConfigMapData written = codec::decode_config_map(admission.object.element());
  if (admission.old_object && written == codec::decode_config_map(admission.old_object.element())) return {};
  const ConfigMapData defaults = name == kDefaultsConfigMap ? written : cluster.config_map(kDefaultsConfigMap);
  const ConfigMapData overrides = name == kOverridesConfigMap ? written : cluster.config_map(kOverridesConfigMap);

  const auto loaded = load_configuration(defaults, overrides, nullptr);
  if (loaded) return {.warnings = as_warnings(review_config_maps(defaults, overrides).warnings)};
  const ConfigurationError& error = loaded.error();
  if (!is_old_fault_elsewhere(error, name, cluster)) return {.refusal = error.message};
  return {.warnings = {fmt::format("The scheduler refuses this configuration until {} is mended too. Run alicorn "
                                   "validate on it.",
                                   error.config_map)}};
}

}  // namespace alicorn::webhook
