#pragma once

#include <atomic>
#include <cstdint>
#include <expected>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "api/metrics.h"
#include "config/configuration.h"
#include "daemon/cluster/clock_check.h"
#include "daemon/cluster/config_maps.h"
#include "daemon/cluster/contact_check.h"
#include "daemon/cluster/fact_feed.h"
#include "daemon/cluster/log_limiter.h"
#include "daemon/cluster/outbox.h"
#include "daemon/cluster/watches.h"
#include "daemon/directory/lookup_pool.h"
#include "daemon/failover/role_controller.h"
#include "daemon/logging.h"
#include "daemon/usage/keeper.h"
#include "daemon/wall_clock.h"
#include "kube/access.h"
#include "kube/access_review.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/list_watch.h"
#include "model/effects.h"

namespace alicorn::cluster {

// Connects a cluster to the engine, on the I/O loop. It checks its permissions, reads the configuration, and then turns
// watches into facts and effects into writes. Once everything has been listed, it retries after any error.
class ClusterLink {
 public:
  struct Options {
    kube::ClusterAccess access;
    std::string namespace_name;  // The namespace of the ConfigMaps.
    std::string instance;
    std::string ldap_folder;
    failover::Mode mode = failover::Mode::Alone;
    std::shared_ptr<failover::ReplicaStatus> replica_status;
  };

  struct Handlers {
    FactFeed::Sink on_facts;  // May block while the engine's inbox is full.
    // Called when the first configuration has gone to on_facts, before anything else is read. Returns where other
    // replicas reach our REST API. An error prevents the start.
    std::function<std::expected<kube::ReplicaAddresses, std::string>()> on_configured;
    // Replaces the engine, and returns once the old one can emit no more effects. The task runs between the two.
    std::function<void(const kube::Task&)> reset_engine;
    std::function<void(const std::string&)> on_cannot_start;
    // Called at the start of each term as leader.
    std::function<std::unique_ptr<usage::Keeper>(kube::Client&)> keep_usage;
  };

  ClusterLink(kube::EventLoop& loop, Options options, Handlers handlers, api::Metrics& metrics, WallClock& clock);

  // Called on the engine's thread. It never blocks, since the I/O loop may be waiting for the engine.
  void carry_out(Effects effects);

  // Starts no more writes. `on_settled` runs once no write can land any more.
  void stop_writing(kube::Task on_settled);
  // Stores usage for the last time, if this replica leads.
  void finish_usage(std::shared_ptr<std::promise<void>> over);
  // Call these three after the loop has stopped.
  void abandon_usage() { usage_keeper_.reset(); }
  void resign(Duration timeout) { roles_.resign(timeout); }
  void leave_election() { roles_.leave_election(); }

 private:
  void make_contact();
  std::vector<kube::Permission> needed_permissions();
  void on_reviewed(const kube::AccessReview::Verdict& verdict);
  void on_configuration(const std::shared_ptr<const Configuration>& configuration);
  std::expected<void, std::string> start();
  std::expected<void, std::string> open_directory();
  void start_writing();
  void take_over();
  void stand_down(const kube::Task& between_engines = [] {});
  void follow_clock(Duration jump);
  void once_settled(kube::Timer& timer, kube::Task task);
  void list_for_engine();
  void start_watch(Watch watch, std::list<kube::ListWatch>& watches);
  void note_listed(const kube::Resource& resource);
  void log_watch_error(const kube::Resource& resource, const kube::WatchError& error);

  Options options_;
  Handlers handlers_;
  api::Metrics& metrics_;
  WallClock& clock_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.client");

  kube::Client client_;
  FactFeed facts_;
  ConfigMaps config_maps_;
  failover::RoleController roles_;
  std::optional<kube::AccessReview> review_;
  std::shared_ptr<const Configuration> configuration_;
  std::unique_ptr<directory::LookupPool> lookups_;
  LogLimiter failed_lookups_;

  std::list<kube::ListWatch> config_watches_;
  std::list<kube::ListWatch> engine_watches_;
  std::set<std::string> never_listed_;  // The labels of the required kinds that have not been listed yet.

  std::unique_ptr<Outbox> outbox_;               // Null unless this replica leads.
  std::unique_ptr<usage::Keeper> usage_keeper_;  // The same.
  std::atomic<std::uint64_t> engine_number_;     // The effects of an engine that has been replaced are dropped.
  bool stopping_ = false;
  kube::Timer timer_;
  std::optional<ContactCheck> contact_check_;
  std::optional<ClockCheck> clock_check_;
  kube::Timer clock_reset_;  // Writes wait while this timer is set.
};

}  // namespace alicorn::cluster
