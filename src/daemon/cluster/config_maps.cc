#include "daemon/cluster/config_maps.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <spdlog/logger.h>

#include <chrono>
#include <utility>

#include "codec/decode.h"

namespace alicorn::cluster {

ConfigMaps::ConfigMaps(kube::EventLoop& loop, std::string namespace_name, api::Metrics& metrics, Handlers handlers)
    : namespace_name_(std::move(namespace_name)), metrics_(metrics), handlers_(std::move(handlers)), loader_(loop) {}

std::vector<Watch> ConfigMaps::watches() { return {watch_of(defaults_), watch_of(overrides_)}; }

Watch ConfigMaps::watch_of(WatchedMap& map) {
  const auto list_started = [&map] { map = {.name = map.name}; };
  const auto synced = [this, &map] {
    map.synced = true;
    load_if_changed();
  };
  const auto seen = [this, &map](const simdjson::dom::element& object) {
    std::string_view uid;
    map.uid = object["metadata"]["uid"].get(uid) == simdjson::SUCCESS ? uid : "";
    map.content = codec::decode_config_map(object);
    load_if_changed();
  };
  const auto deleted = [this, &map](const simdjson::dom::element& /*last_state*/) {
    map = {.name = map.name, .synced = true};
    load_if_changed();
  };
  return {{.resource = {.plural = "configmaps", .namespace_name = namespace_name_, .name = std::string(map.name)}},
          {.on_list_started = list_started, .on_synced = synced, .on_seen = seen, .on_deleted = deleted}};
}

void ConfigMaps::load_if_changed() {
  if (!defaults_.synced || !overrides_.synced || loader_.busy()) return;
  Contents contents = {defaults_.content, overrides_.content};
  if (contents == last_tried_) return;
  last_tried_ = contents;
  if (running_ && !running_->settings.hot_refresh) {
    log_->warn("The ConfigMaps have changed, but service.enableConfigHotRefresh is false. Restart to apply them.");
    return;
  }
  loader_.start([this, contents = std::move(contents), running = running_](const std::stop_token&) -> kube::Task {
    return [this, loaded = load_configuration(contents.defaults, contents.overrides, running.get())] {
      on_load_ended(loaded);
    };
  });
}

void ConfigMaps::on_load_ended(const std::expected<LoadedConfiguration, ConfigurationError>& loaded) {
  metrics_.configuration_loaded(loaded && !loaded->queues_refused);
  if (loaded && !loaded->queues_refused) handlers_.on_accepted();
  if (loaded) {
    adopt(*loaded);
  } else if (running_) {
    refuse(loaded.error(), "The running configuration stays.");
  } else {
    handlers_.on_unusable(fmt::format("The ConfigMap {}/{} is not valid:\n{}", namespace_name_,
                                      loaded.error().config_map, loaded.error().message));
    return;
  }
  load_if_changed();
}

void ConfigMaps::adopt(const LoadedConfiguration& loaded) {
  apply_log_levels(loaded.configuration->settings.log_levels);
  for (const std::string& warning : loaded.warnings) log_->warn(warning);
  if (loaded.queues_refused) {
    refuse(*loaded.queues_refused, "The running queues stay.");
  } else if (defaults_.uid.empty() && overrides_.uid.empty()) {
    log_->info("The namespace {} has neither {} nor {}, so the default configuration applies.", namespace_name_,
               defaults_.name, overrides_.name);
  } else {
    log_->info("{} the configuration from the namespace {}.", running_ ? "Reloaded" : "Loaded", namespace_name_);
  }
  running_ = loaded.configuration;
  handlers_.on_loaded(running_);
}

void ConfigMaps::refuse(const ConfigurationError& error, std::string_view consequence) {
  log_->error("The ConfigMap {}/{} is not valid. {} {}", namespace_name_, error.config_map, consequence, error.message);
  const WatchedMap& map = error.config_map == defaults_.name ? defaults_ : overrides_;
  handlers_.on_refused(
      {.regarding = {.kind = "ConfigMap", .namespace_name = namespace_name_, .name = error.config_map, .uid = map.uid},
       .type = EventType::Warning,
       .reason = "InvalidConfiguration",
       .note = fmt::format("{} {}", consequence, error.message),
       .at = std::chrono::system_clock::now()},
      error.refused_text);
}

}  // namespace alicorn::cluster
