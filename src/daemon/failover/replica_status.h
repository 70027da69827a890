#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "api/outage.h"
#include "api/role.h"
#include "daemon/failover/liveness.h"
#include "kube/leader_election.h"

namespace alicorn::failover {

struct RoleState {
  api::Role role = api::Role::Leader;
  bool synced = true;             // Everything has been listed once.
  kube::ReplicaAddresses leader;  // Empty unless this is a standby that knows the leader.

  bool has_leader() const { return leader != kube::ReplicaAddresses(); }

  bool operator==(const RoleState&) const = default;
};

// Shares a replica's role, configuration error, outage and liveness with the REST server's threads.
class ReplicaStatus {
 public:
  void set_role_state(RoleState state) {
    const std::scoped_lock lock(mutex_);
    role_state_ = std::move(state);
  }

  RoleState role_state() const {
    const std::scoped_lock lock(mutex_);
    return role_state_;
  }

  // `why` says why the current ConfigMaps are not in force. It is empty if they are.
  void set_config_error(std::string why, std::string refused_text = "") {
    const std::scoped_lock lock(mutex_);
    config_error_ = std::move(why);
    refused_text_ = std::make_shared<const std::string>(std::move(refused_text));
  }

  std::string config_error() const {
    const std::scoped_lock lock(mutex_);
    return config_error_;
  }

  // Shared, since it may be large. Null before the first load.
  std::shared_ptr<const std::string> refused_text() const {
    const std::scoped_lock lock(mutex_);
    return refused_text_;
  }

  void set_outage(std::optional<api::Outage> outage) {
    const std::scoped_lock lock(mutex_);
    outage_ = std::move(outage);
  }

  std::optional<api::Outage> outage() const {
    const std::scoped_lock lock(mutex_);
    return outage_;
  }

  // The setting alicorn.rest.anonymous.
  void set_anonymous_rest(bool is_open) { anonymous_rest_ = is_open; }
  bool anonymous_rest() const { return anonymous_rest_; }

  Liveness& liveness() { return liveness_; }
  const Liveness& liveness() const { return liveness_; }

 private:
  Liveness liveness_;
  std::atomic<bool> anonymous_rest_ = false;
  mutable std::mutex mutex_;
  RoleState role_state_;
  std::string config_error_;
  std::shared_ptr<const std::string> refused_text_;
  std::optional<api::Outage> outage_;
};

}  // namespace alicorn::failover
