#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "config/admission_settings.h"
#include "config/settings.h"
#include "kube/client.h"
#include "kube/sync_error.h"
#include "webhook/informer.h"
#include "webhook/review/cluster_state.h"

namespace alicorn::webhook {

// Caches all that reviews need to know, so that none of them waits for the API server.
class ClusterCache {
 public:
  struct Handlers {
    std::function<void()> on_ready;  // Called once, when everything has been listed.
    std::function<void()> on_settings_changed;
    std::function<void(const LogLevels&)> on_log_levels;
    std::function<void(const kube::SyncError&)> on_error;
  };

  ClusterCache(kube::Client& client, std::string own_namespace, Handlers handlers);

  // Thread-safe. Returns null until everything has been listed.
  std::shared_ptr<const ClusterState> state() const { return state_.load(); }

 private:
  void reload_settings();
  void publish();

  std::string own_namespace_;
  Handlers handlers_;
  std::optional<AdmissionSettings> settings_;
  bool hot_refresh_ = true;
  std::atomic<std::shared_ptr<const ClusterState>> state_;

  Informer<ConfigMapData> config_maps_;
  Informer<NamespaceChoices> namespaces_;
  Informer<bool> priority_classes_;
};

}  // namespace alicorn::webhook
