#pragma once

#include <expected>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "api/metrics.h"
#include "config/configuration.h"
#include "daemon/cluster/config_maps.h"
#include "daemon/cluster/fact_feed.h"
#include "daemon/cluster/log_limiter.h"
#include "daemon/cluster/outbox.h"
#include "daemon/cluster/watches.h"
#include "daemon/directory/lookup_pool.h"
#include "daemon/logging.h"
#include "kube/access.h"
#include "kube/access_review.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/list_watch.h"
#include "model/effects.h"

namespace alicorn::cluster {

// Joins a cluster to the engine, on the I/O loop. It checks its permissions, reads the configuration, and then turns
// watches into facts and effects into writes. Once everything has been listed, no fault makes it give up.
class ClusterLink {
 public:
  struct Options {
    kube::ClusterAccess access;
    std::string namespace_name;  // Of the ConfigMaps.
    std::string instance;
    std::string ldap_folder;
  };

  struct Handlers {
    FactFeed::Sink on_facts;  // May wait for the engine.
    // The first configuration has gone to on_facts, and nothing else is read yet. An error prevents the start.
    std::function<std::expected<void, std::string>()> on_configured;
    std::function<void(const std::string&)> on_cannot_start;
  };

  ClusterLink(kube::EventLoop& loop, Options options, Handlers handlers, api::Metrics& metrics);

  // From the engine's thread. It never waits, since this link may be waiting for the engine.
  void carry_out(Effects effects);

 private:
  std::vector<kube::Permission> needed_permissions();
  void on_reviewed(const kube::AccessReview::Verdict& verdict);
  void on_configuration(const std::shared_ptr<const Configuration>& configuration);
  std::expected<void, std::string> open_directory(const Configuration& configuration);
  void follow(Watch watch);
  void log_setback(const kube::Resource& resource, const kube::WatchSetback& setback);

  Options options_;
  Handlers handlers_;
  api::Metrics& metrics_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.client");

  kube::Client client_;
  FactFeed facts_;
  ConfigMaps config_maps_;
  kube::AccessReview review_;
  std::unique_ptr<Outbox> outbox_;  // From the first configuration on.
  std::unique_ptr<directory::LookupPool> lookups_;
  LogLimiter failed_lookups_;
  std::list<kube::ListWatch> watches_;
};

}  // namespace alicorn::cluster
