#include "config/review/review.h"

#include <fmt/core.h>

#include <string>

#include "config/config_entries.h"
#include "config/load_queue_file.h"
#include "config/read_settings.h"
#include "config/review/warnings.h"
#include "config/review/wrappers.h"
#include "config/spelling.h"
#include "config/syntax/correct_syntax.h"

namespace alicorn {
namespace {

struct Findings {
  Problems errors;
  Problems warnings;

  Review review() const { return {.errors = errors.in_line_order(), .warnings = warnings.in_line_order()}; }
};

void warn_of_default_queues(std::string_view why, Findings& found) {
  found.warnings.add(0, fmt::format("{}, so each namespace gets a queue, open to all and without a quota.", why),
                     "Write a queue file, unless that is what you want or another ConfigMap has one.");
}

void review_queue_file(std::string_view text, Findings& found) {
  const auto written = check_queue_file(text, found.errors);
  if (!written || found.errors.too_many()) return;
  if (const auto rest = ignored_rest_of(*written)) found.warnings.add(rest->line, rest->cause, rest->fix);
  for (const WrittenPartition& partition : written->partitions) {
    warn_of_partition(partition, found.warnings);
    warn_of_resources(partition, found.warnings);
    warn_of_properties(partition.root, found.warnings);
    warn_of_access(partition.root, found.warnings);
    warn_of_rules(partition, found.warnings);
    warn_of_names(partition, found.warnings);
  }
}

void review_corrected(const std::string& text, Findings& found) {
  review_queue_file(correct_syntax(text, read_queue_file_form, found.errors).value_or(text), found);
}

void review_entry(std::string_view key, const std::string& text, WrappedMap::Place place, Findings& found) {
  if (place.literal) {
    review_corrected(with_lines_of_file(text, place.line), found);
    return;
  }
  Findings inside;
  review_corrected(text, inside);
  for (const auto list : {&Findings::errors, &Findings::warnings}) {
    for (const auto& [line, cause, fix] : (inside.*list).in_line_order()) {
      const std::string where = line == 0 ? printable(key) : fmt::format("line {} of {}", line, printable(key));
      (found.*list).add(place.line, fmt::format("In {}: {}", where, cause), fix);
    }
  }
}

void review_wrapped_maps(const WrappedMaps& maps, Findings& found) {
  const auto report = [&](const ConfigurationError& error) {
    for (const auto& [config_map, key, problem] : error.problems) {
      found.errors.add(maps.place_of(config_map, key).line, fmt::format("In {}: {}", printable(key), problem.cause),
                       problem.fix);
    }
  };
  const auto entries = merge_config_maps(maps.defaults.content, maps.overrides.content);
  if (!entries) {
    report(entries.error());
    return;
  }
  std::vector<std::string> ignored_settings;
  if (const auto settings = read_settings(*entries, ignored_settings); !settings) report(settings.error());
  read_admission_settings(*entries, ignored_settings);
  for (const std::string& warning : ignored_settings) found.warnings.add(0, "A setting has no effect.", warning);

  const ConfigEntry* group = find_value(*entries, kPolicyGroupKey);
  const std::string key = (group == nullptr ? Settings().policy_group : group->value) + ".yaml";
  const ConfigEntry* entry = find_value(*entries, key);
  if (entry != nullptr && !entry->value.empty()) {
    review_entry(key, entry->value, maps.place_of(entry->config_map, key), found);
  } else if (found.errors.count() == 0) {
    warn_of_default_queues(fmt::format("The entry {} is missing or empty", printable(key)), found);
  }
}

void review_as_written(std::string_view text, Findings& found) {
  if (text.empty()) {
    warn_of_default_queues("The file is empty", found);
  } else if (const auto maps = unwrap(text, found.errors, found.warnings)) {
    review_wrapped_maps(*maps, found);
  } else {
    review_queue_file(text, found);
  }
}

}  // namespace

Review review_file(std::string_view text) {
  Findings as_written;
  review_as_written(text, as_written);
  if (as_written.errors.count() == 0) return as_written.review();
  Findings found;
  const auto corrected = correct_syntax(text, read_any_form, found.errors);
  if (corrected) review_as_written(*corrected, found);
  return (corrected ? found : as_written).review();
}

Review review_config_maps(const ConfigMapData& defaults, const ConfigMapData& overrides) {
  Findings found;
  review_wrapped_maps({.defaults = {.content = defaults}, .overrides = {.content = overrides}}, found);
  return found.review();
}

}  // namespace alicorn
