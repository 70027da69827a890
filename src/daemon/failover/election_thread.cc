#include "daemon/failover/election_thread.h"

#include <future>
#include <random>
#include <string>
#include <utility>

namespace alicorn::failover {

ElectionThread::ElectionThread(const kube::ClusterAccess& access, kube::LeaderElection::Candidate candidate,
                               kube::LeaderElection::Handlers handlers, Liveness& liveness)
    : liveness_(liveness),
      transport_(kube::make_curl_transport(access.endpoint)),
      loop_(*transport_, std::random_device()()),
      client_(loop_, access.identity, [](const std::string& /*the main client logs the same*/) {}),
      election_(client_, std::move(candidate), std::move(handlers)),
      thread_([this] { loop_.run(); }) {
  liveness_.watch("Lease", [this] { return loop_.stuck_for(); });
}

ElectionThread::~ElectionThread() {
  liveness_.watch("Lease", nullptr);
  loop_.stop();
}

void ElectionThread::campaign() {
  loop_.post([this] { election_.campaign(); });
}

void ElectionThread::abstain() {
  loop_.post([this] { election_.abstain(); });
}

void ElectionThread::resign(Duration timeout) {
  const auto done = std::make_shared<std::promise<void>>();
  const std::future<void> resigned = done->get_future();
  loop_.post([this, done] { election_.resign([done] { done->set_value(); }); });
  resigned.wait_for(timeout);
}

}  // namespace alicorn::failover
