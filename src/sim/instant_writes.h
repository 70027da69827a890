#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"
#include "model/snapshot.h"
#include "sim/simulated_claims.h"

namespace alicorn::sim {

// Answers the effects of an engine that runs on a snapshot: every write lands at once, and nothing else happens.
class InstantWrites {
 public:
  // `snapshot` must outlive it.
  explicit InstantWrites(const Snapshot& snapshot) : snapshot_(snapshot) {}

  void carry_out(const Effect& effect, Instant now, std::vector<Fact>& out);
  // Every batch of facts must pass through its follow().
  SimulatedClaims& claims() { return claims_; }

  // The users whose groups only the cluster's resolver knows. Each is assumed to be in the group of its own name.
  const std::set<std::string>& unresolved_users() const { return unresolved_users_; }

 private:
  const Snapshot& snapshot_;
  SimulatedClaims claims_;
  std::uint64_t placeholders_made_ = 0;
  std::set<std::string> unresolved_users_;
};

// No provisioner runs on a snapshot, so with this configuration a pod that waits only for one counts as started.
ConfigurationChanged without_volume_timeout(const Configuration& configuration);

}  // namespace alicorn::sim
