#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/metrics.h"
#include "daemon/failover/election_thread.h"
#include "daemon/failover/replica_status.h"
#include "daemon/failover/yunikorn_detector.h"
#include "daemon/logging.h"
#include "kube/access.h"
#include "kube/event_loop.h"
#include "kube/leader_election.h"

namespace alicorn::failover {

enum class Mode : std::uint8_t { Alone, Elected, Shadow };

// Decides, on the I/O loop, whether this replica may write.
class RoleController {
 public:
  // None of these handlers runs inside a watch's handler.
  struct Handlers {
    std::function<void()> on_take_over;
    std::function<void()> on_stand_down;
    std::function<void()> on_write_limit_changed;  // The result of write_limit() may have changed.
  };

  RoleController(kube::EventLoop& loop, Mode mode, const std::string& namespace_name, api::Metrics& metrics,
                 std::shared_ptr<ReplicaStatus> replica_status, Handlers handlers);

  std::vector<kube::Permission> permissions() const;
  // `instance` names this replica, and `addresses` are where the others reach its REST API.
  void start(const kube::ClusterAccess& access, const std::string& instance, kube::ReplicaAddresses addresses);
  kube::WatchHandlers wrap_pod_handlers(kube::WatchHandlers pods) {
    return yunikorn_detector_.wrap_handlers(std::move(pods));
  }
  void caches_are_synced();

  bool leads() const { return role_state_.role == api::Role::Leader; }
  // Returns the time by which a write that starts now must have ended, or nullopt if no write may start.
  std::optional<kube::Moment> write_limit() const;

  // Call these two after the loop has stopped. A Lease that was not resigned expires.
  void resign(Duration timeout);
  void leave_election() { election_.reset(); }

 private:
  api::Role desired_role() const;
  void reconcile_soon();
  void reconcile();
  void log_role(const RoleState& role_state) const;

  kube::EventLoop& loop_;
  const Mode mode_;
  kube::LeaderElection::Candidate candidate_;
  api::Metrics& metrics_;
  std::shared_ptr<ReplicaStatus> replica_status_;
  Handlers handlers_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.scheduler");

  YuniKornDetector yunikorn_detector_;
  kube::ElectionState election_state_;
  bool synced_ = false;
  RoleState role_state_;
  kube::Timer reconcile_timer_;
  std::optional<ElectionThread> election_;
};

}  // namespace alicorn::failover
