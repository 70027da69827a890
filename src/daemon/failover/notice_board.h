#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <utility>

#include "api/role.h"
#include "daemon/failover/liveness.h"
#include "kube/leader_election.h"

namespace alicorn::failover {

struct Duty {
  api::Role role = api::Role::Leader;
  bool warm = true;               // Everything has been listed once.
  kube::ReplicaAddresses leader;  // Empty unless this is a standby that knows the leader.

  bool has_leader() const { return leader != kube::ReplicaAddresses(); }

  bool operator==(const Duty&) const = default;
};

// Shares a replica's role, configuration error and liveness with the REST server's threads.
class NoticeBoard {
 public:
  void post(Duty duty) {
    const std::scoped_lock lock(mutex_);
    duty_ = std::move(duty);
  }

  Duty read() const {
    const std::scoped_lock lock(mutex_);
    return duty_;
  }

  // `why` says why the current ConfigMaps are not in force. It is empty if they are.
  void post_refusal(std::string why) {
    const std::scoped_lock lock(mutex_);
    refusal_ = std::move(why);
  }

  std::string refusal() const {
    const std::scoped_lock lock(mutex_);
    return refusal_;
  }

  // The setting alicorn.rest.anonymous.
  void post_open_port(bool is_open) { port_is_open_ = is_open; }
  bool port_is_open() const { return port_is_open_; }

  Liveness& liveness() { return liveness_; }
  const Liveness& liveness() const { return liveness_; }

 private:
  Liveness liveness_;
  std::atomic<bool> port_is_open_ = false;
  mutable std::mutex mutex_;
  Duty duty_;
  std::string refusal_;
};

}  // namespace alicorn::failover
