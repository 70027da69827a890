#pragma once

#include <memory>

#include "api/metrics.h"
#include "base/time.h"
#include "daemon/cluster/outage_detector.h"
#include "daemon/failover/replica_status.h"
#include "daemon/logging.h"
#include "daemon/wall_clock.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/list_watch.h"

namespace alicorn::cluster {

// Publishes whether the replica is cut off from the API server. It probes the server, since the watches alone cannot
// tell a server that hangs from a cluster in which nothing happens.
class ContactCheck {
 public:
  ContactCheck(kube::Client& client, const WallClock& clock, api::Metrics& metrics, failover::ReplicaStatus& status);

  // For the collections that scheduling cannot do without.
  void on_watch_failed(const kube::Resource& resource, const kube::WatchError& error);

 private:
  void probe_in(Duration delay);
  void on_probed(const kube::Response& response);
  void publish();

  kube::Client& client_;
  const WallClock& clock_;
  api::Metrics& metrics_;
  failover::ReplicaStatus& status_;
  OutageDetector detector_;
  kube::Timer timer_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.client");
};

}  // namespace alicorn::cluster
