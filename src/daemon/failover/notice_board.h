#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "api/role.h"

namespace alicorn::failover {

struct Duty {
  api::Role role = api::Role::Leader;
  bool warm = true;            // Everything has been listed once.
  std::string leader_address;  // HOST:PORT of the leader's REST API, if a standby knows of one.

  bool operator==(const Duty&) const = default;
};

// Shows a replica's duty to the REST server's threads.
class NoticeBoard {
 public:
  void post(Duty duty) {
    const std::lock_guard lock(mutex_);
    duty_ = std::move(duty);
  }

  Duty read() const {
    const std::lock_guard lock(mutex_);
    return duty_;
  }

 private:
  mutable std::mutex mutex_;
  Duty duty_;
};

}  // namespace alicorn::failover
