#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/metrics.h"
#include "daemon/failover/election_thread.h"
#include "daemon/failover/notice_board.h"
#include "daemon/failover/yunikorn_lookout.h"
#include "daemon/logging.h"
#include "kube/access.h"
#include "kube/event_loop.h"
#include "kube/leader_election.h"

namespace alicorn::failover {

enum class Mode : std::uint8_t { Alone, Elected, Shadow };

// Decides, on the I/O loop, whether this replica may write.
class RoleKeeper {
 public:
  // None of these handlers runs inside a watch's handler.
  struct Handlers {
    std::function<void()> on_take_over;
    std::function<void()> on_stand_down;
    std::function<void()> on_leave_to_write;  // The result of write_limit() may have changed.
  };

  RoleKeeper(kube::EventLoop& loop, Mode mode, const std::string& namespace_name, api::Metrics& metrics,
             std::shared_ptr<NoticeBoard> board, Handlers handlers);

  std::vector<kube::Permission> permissions() const;
  // `instance` names this replica, and `addresses` are where the others reach its REST API.
  void start(const kube::ClusterAccess& access, const std::string& instance, kube::ReplicaAddresses addresses);
  kube::WatchHandlers tap_pods(kube::WatchHandlers pods) { return lookout_.tap(std::move(pods)); }
  void caches_are_warm();

  bool leads() const { return duty_.role == api::Role::Leader; }
  // Returns the time by which a write that starts now must have ended, or nullopt if no write may start.
  std::optional<kube::Moment> write_limit() const;

  // Call these two after the loop has stopped. A Lease that was not resigned expires.
  void resign(Duration patience);
  void leave_election() { election_.reset(); }

 private:
  api::Role due_role() const;
  void review_soon();
  void review();
  void announce(const Duty& duty) const;

  kube::EventLoop& loop_;
  const Mode mode_;
  kube::LeaderElection::Candidate candidate_;
  api::Metrics& metrics_;
  std::shared_ptr<NoticeBoard> board_;
  Handlers handlers_;
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.scheduler");

  YuniKornLookout lookout_;
  kube::Tenure tenure_;
  bool warm_ = false;
  Duty duty_;
  kube::Timer review_;
  std::optional<ElectionThread> election_;
};

}  // namespace alicorn::failover
