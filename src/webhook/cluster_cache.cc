#include "webhook/cluster_cache.h"

#include <spdlog/spdlog.h>

#include <string_view>
#include <utility>
#include <vector>

#include "codec/decode.h"
#include "codec/keys.h"
#include "config/config_entries.h"
#include "config/plain_values.h"
#include "config/read_settings.h"
#include "usage/store_label.h"

namespace alicorn::webhook {
namespace {

std::optional<ConfigMapData> decode_own_config_map(Json object) {
  const std::string_view name = object["metadata"]["name"].text();
  if (name != kDefaultsConfigMap && name != kOverridesConfigMap) return std::nullopt;
  return codec::decode_config_map(object.element());
}

std::optional<NamespaceChoices> decode_choices(Json object) {
  const auto choice = [annotations = object["metadata"]["annotations"]](std::string_view key) {
    return annotations[key] ? std::optional(annotations[key].text() == "true") : std::nullopt;
  };
  const NamespaceChoices choices = {.processed = choice(codec::kProcessNamespaceKey),
                                    .labelled = choice(codec::kLabelNamespaceKey)};
  return choices == NamespaceChoices() ? std::nullopt : std::optional(choices);
}

std::optional<bool> decode_allows_preemption(Json object) {
  return codec::decode_priority_class(object.element()).allows_preemption;
}

}  // namespace

ClusterCache::ClusterCache(kube::Client& client, std::string own_namespace, Handlers handlers)
    : own_namespace_(std::move(own_namespace)),
      handlers_(std::move(handlers)),
      config_maps_(client, {.plural = "configmaps", .namespace_name = own_namespace_}, decode_own_config_map,
                   {.on_changed =
                        [this] {
                          reload_settings();
                          publish();
                          handlers_.on_settings_changed();
                        },
                    .on_error = handlers_.on_error},
                   std::string("!") + usage::kStoreLabel),
      namespaces_(client, {.plural = "namespaces"}, decode_choices,
                  {.on_changed = [this] { publish(); }, .on_error = handlers_.on_error}),
      priority_classes_(client, {.group = "scheduling.k8s.io", .plural = "priorityclasses"}, decode_allows_preemption,
                        {.on_changed = [this] { publish(); }, .on_error = handlers_.on_error}) {}

// A configuration error that stops the scheduler must not stop the webhook: pods would then escape the queues.
void ClusterCache::reload_settings() {
  if (!hot_refresh_) {
    spdlog::warn("The ConfigMaps may have changed, but {} is false. Restart to apply them.", kHotRefreshKey);
    return;
  }
  const ConfigMapData defaults = named_or(*config_maps_.values(), kDefaultsConfigMap);
  const ConfigMapData overrides = named_or(*config_maps_.values(), kOverridesConfigMap);
  auto entries = merge_config_maps(defaults, overrides);
  if (!entries) {
    spdlog::error("{} {}", settings_ ? "The running settings stay." : "Starting without binaryData.",
                  entries.error().message);
    if (settings_) return;
    entries = merge_config_maps({.data = defaults.data}, {.data = overrides.data});
  }

  std::vector<std::string> warnings;
  settings_ = read_admission_settings(*entries, warnings);
  for (const std::string& warning : warnings) spdlog::warn(warning);
  if (const ConfigEntry* entry = find_value(*entries, kHotRefreshKey))
    hot_refresh_ = parse_switch(entry->value).value_or(true);
  if (const auto general = read_settings(*entries, warnings)) handlers_.on_log_levels(general->log_levels);
}

void ClusterCache::publish() {
  if (!config_maps_.values() || !namespaces_.values() || !priority_classes_.values()) return;
  const auto previous = state_.exchange(
      std::make_shared<const ClusterState>(ClusterState{.own_namespace = own_namespace_,
                                                        .settings = *settings_,
                                                        .namespaces = *namespaces_.values(),
                                                        .class_allows_preemption = *priority_classes_.values(),
                                                        .config_maps = *config_maps_.values()}));
  if (!previous) handlers_.on_ready();
}

}  // namespace alicorn::webhook
