#include "config/configuration.h"

#include <fmt/core.h>

#include <utility>

#include "config/config_entries.h"
#include "config/load_queue_file.h"
#include "config/read_settings.h"
#include "config/review/refused_text.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

using QueueFilePtr = std::shared_ptr<const QueueFile>;

StringMap extra_entries(const ConfigEntries& entries) {
  std::vector<StringMap::value_type> extra;
  for (const auto& [key, entry] : entries) {
    if (!key.ends_with(".yaml")) extra.emplace_back(key, entry.value);
  }
  return sorted_map(std::move(extra));
}

// The default queues admit everybody without a quota, which somebody who wrote a queue file does not expect.
void warn_of_unread_files(const ConfigEntries& entries, std::string_view wanted, std::vector<std::string>& warnings) {
  for (const auto& [key, entry] : entries) {
    const std::string name = lower_case(key);
    if (!name.contains(".yaml") && !name.contains(".yml")) continue;
    warnings.push_back(fmt::format("{}/{} is not read, and the default queues apply. Name the entry {} to use it.",
                                   entry.config_map, printable(key), printable(wanted)));
  }
}

QueueFilePtr with_running_resolver(QueueFilePtr queues, const QueueFile& running, std::vector<std::string>& warnings) {
  const GroupResolver resolver = running.default_partition().group_resolver;
  if (queues->default_partition().group_resolver == resolver) return queues;
  warnings.emplace_back("usergroupresolver has changed, but keeps its old value until the scheduler is restarted.");
  auto kept = std::make_shared<QueueFile>(*queues);
  for (PartitionConfig& partition : kept->partitions) partition.group_resolver = resolver;
  return kept;
}

std::expected<QueueFilePtr, ConfigurationError> load_queues(const ConfigEntries& entries, const std::string& key,
                                                            const ConfigMaps& sources, const Configuration* running,
                                                            std::vector<std::string>& warnings) {
  static const ConfigEntry absent;
  const ConfigEntry& entry = entries.contains(key) ? *find_value(entries, key) : absent;
  if (&entry == &absent) warn_of_unread_files(entries, key, warnings);

  const auto queues = load_queue_file(entry.value);
  if (!queues) {
    ConfigurationError error{.refused_text = refused_queue_file(entry.value, sources)};
    for (const ConfigProblem& problem : queues.error()) add_problem(error, {entry.config_map, key, problem});
    return std::unexpected(std::move(error));
  }
  if (const auto rest = ignored_rest_of(*(*queues)->written))
    warnings.push_back(describe(*rest, fmt::format("{}/{}", entry.config_map, printable(key))));
  if (running == nullptr) return *queues;
  if ((*queues)->text == running->queues->text) return running->queues;
  return with_running_resolver(*queues, *running->queues, warnings);
}

}  // namespace

std::expected<LoadedConfiguration, ConfigurationError> load_configuration(const ConfigMapData& defaults,
                                                                          const ConfigMapData& overrides,
                                                                          const Configuration* running) {
  ConfigMaps sources = {defaults, overrides};
  const auto refuse_all = [&](ConfigurationError error) {
    error.refused_text = refused_manifests(sources);
    return std::unexpected(std::move(error));
  };
  const auto entries = merge_config_maps(defaults, overrides);
  if (!entries) return refuse_all(entries.error());

  LoadedConfiguration loaded;
  auto settings = read_settings(*entries, loaded.warnings);
  if (!settings) return refuse_all(settings.error());
  if (running != nullptr) keep_restart_only_settings(*settings, running->settings, loaded.warnings);

  const auto queues = load_queues(*entries, settings->policy_group + ".yaml", sources, running, loaded.warnings);
  if (!queues && running == nullptr) return std::unexpected(queues.error());
  if (!queues) loaded.queues_refused = queues.error();

  loaded.configuration =
      std::make_shared<const Configuration>(Configuration{.settings = std::move(*settings),
                                                          .queues = queues ? *queues : running->queues,
                                                          .extra = extra_entries(*entries),
                                                          .sources = std::move(sources)});
  return loaded;
}

}  // namespace alicorn
