#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/metrics.h"
#include "config/configuration.h"
#include "daemon/cluster/watches.h"
#include "daemon/logging.h"
#include "kube/event_loop.h"
#include "model/effects.h"

namespace alicorn::cluster {

// Turns the two ConfigMaps into a configuration, and again whenever they change.
class ConfigMaps {
 public:
  struct Handlers {
    std::function<void(const std::shared_ptr<const Configuration>&)> on_loaded;
    // Called if the first configuration is invalid, so there is nothing to run with.
    std::function<void(const std::string&)> on_unusable;
    // Called if a later configuration is invalid. The event is a warning for its ConfigMap.
    std::function<void(PostEvent, std::string refused_text)> on_refused;
    // Called when everything in the ConfigMaps is in force.
    std::function<void()> on_accepted;
  };

  ConfigMaps(kube::EventLoop& loop, std::string namespace_name, api::Metrics& metrics, Handlers handlers);

  // The caller starts the watches.
  std::vector<Watch> watches();

 private:
  struct WatchedMap {
    std::string_view name;
    std::string uid;  // Empty while there is no such ConfigMap.
    ConfigMapData content;
    bool synced = false;
  };
  using Contents = alicorn::ConfigMaps;

  Watch watch_of(WatchedMap& map);
  void load_if_changed();
  void on_load_ended(const std::expected<LoadedConfiguration, ConfigurationError>& loaded);
  void adopt(const LoadedConfiguration& loaded);
  void refuse(const ConfigurationError& error, std::string_view consequence);

  std::string namespace_name_;
  api::Metrics& metrics_;
  Handlers handlers_;
  WatchedMap defaults_ = {.name = kDefaultsConfigMap};
  WatchedMap overrides_ = {.name = kOverridesConfigMap};
  std::optional<Contents> last_tried_;
  std::shared_ptr<const Configuration> running_;

  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.config");
  kube::SideThread loader_;  // Loads off the I/O loop, so that a large queue file does not hold up binds.
};

}  // namespace alicorn::cluster
