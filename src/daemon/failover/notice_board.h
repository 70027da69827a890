#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "api/role.h"
#include "daemon/failover/liveness.h"

namespace alicorn::failover {

struct Duty {
  api::Role role = api::Role::Leader;
  bool warm = true;            // Everything has been listed once.
  std::string leader_address;  // HOST:PORT of the leader's REST API, if a standby knows of one.

  bool operator==(const Duty&) const = default;
};

// Shows a replica's duty and troubles to the REST server's threads.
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

  // Why the ConfigMaps, as they are now, are not in force. Empty if they are.
  void post_refusal(std::string why) {
    const std::scoped_lock lock(mutex_);
    refusal_ = std::move(why);
  }

  std::string refusal() const {
    const std::scoped_lock lock(mutex_);
    return refusal_;
  }

  Liveness& liveness() { return liveness_; }
  const Liveness& liveness() const { return liveness_; }

 private:
  Liveness liveness_;
  mutable std::mutex mutex_;
  Duty duty_;
  std::string refusal_;
};

}  // namespace alicorn::failover
