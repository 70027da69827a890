#pragma once

#include <memory>
#include <thread>

#include "base/time.h"
#include "daemon/failover/liveness.h"
#include "kube/access.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/leader_election.h"
#include "kube/transport.h"

namespace alicorn::failover {

// Runs an election on a thread and a connection of its own, so that no long list or flood of binds delays a renewal.
// Its handlers run on that thread.
class ElectionThread {
 public:
  ElectionThread(const kube::ClusterAccess& access, kube::LeaderElection::Candidate candidate,
                 kube::LeaderElection::Handlers handlers, Liveness& liveness);
  ~ElectionThread();

  void campaign();
  void abstain();
  // Returns when the Lease is no longer ours, or the timeout has passed.
  void resign(Duration timeout);

 private:
  Liveness& liveness_;
  std::unique_ptr<kube::Transport> transport_;
  kube::EventLoop loop_;
  kube::Client client_;
  kube::LeaderElection election_;
  std::jthread thread_;
};

}  // namespace alicorn::failover
