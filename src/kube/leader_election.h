#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "kube/access_review.h"
#include "kube/client.h"
#include "kube/event_loop.h"

namespace alicorn::kube {

// Where a replica serves, each as HOST:PORT, or empty.
struct ReplicaAddresses {
  std::string plain;
  std::string tls;

  bool operator==(const ReplicaAddresses&) const = default;
};

// What one replica knows of the election.
struct ElectionState {
  bool leads = false;
  Moment writes_until;  // A leader starts no write after this time.
  Moment expires;       // No write of the leader may outlast this time, since another replica can then lead.
  std::string holder;   // The other replica that holds the Lease, until that expires.
  ReplicaAddresses holder_addresses;
};

// Elects one replica through a Lease. Only changes to the Lease are timed, on our own clock, so that the replicas'
// clocks need not agree.
class LeaderElection {
 public:
  static constexpr std::chrono::seconds kLeaseDuration{15};
  static constexpr std::chrono::seconds kRenewDeadline{10};

  struct Candidate {
    std::string namespace_name;
    std::string lease;
    std::string identity;        // Unique to the process.
    ReplicaAddresses addresses;  // Published on the Lease while this replica leads.
  };

  struct Handlers {
    std::function<void(const ElectionState&)> on_state;  // Also called after every renewal.
    std::function<void(std::string_view verb, const Response&)> on_error;
    std::function<bool()> is_healthy;  // Called before the Lease is taken or renewed.
  };

  static std::vector<Permission> permissions(const Candidate& candidate);

  LeaderElection(Client& client, Candidate candidate, Handlers handlers);

  void campaign();
  // Stops sending requests, so that a Lease that we hold expires.
  void abstain();
  // Releases the Lease at once if we hold it. The caller's writes must all have ended.
  void resign(Task on_done);

 private:
  enum class Goal : std::uint8_t { Abstain, Lead, Resign };

  struct Record {
    std::string json;
    std::string version;
    std::string holder;
    ReplicaAddresses addresses;
    Moment expires;
  };

  void start_round();
  void read();
  void on_read(const Response& response);
  void write();
  void on_written(const Response& response, Moment sent, Moment counts_until);
  void note(std::string json);
  Moment free_at() const;
  void lose();
  void end_round();
  void send(std::string method, std::string body, std::function<void(const Response&)> on_end);

  Client& client_;
  const Candidate candidate_;
  const Handlers handlers_;

  Goal goal_ = Goal::Abstain;
  Task on_resigned_;
  ElectionState state_;
  Record record_;  // The latest version of the Lease that was seen.
  bool exists_ = false;
  std::optional<RequestId> request_;
  Timer next_round_;
  Timer renew_deadline_;
};

}  // namespace alicorn::kube
