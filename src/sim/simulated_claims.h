#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>
#include <string>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::sim {

// What the API server and the controller manager do with ResourceClaims, with no delay and no failure.
class SimulatedClaims {
 public:
  // Call it with every batch of facts for the engine. It adds the changes to the claims whose pods have gone.
  void follow(std::vector<Fact>& facts);
  // Ignores effects that are not about claims.
  void carry_out(const Effect& effect, std::vector<Fact>& out);
  // Makes a claim that the pod owns, and names it in the pod.
  void add_own_claim(PodSpec& pod, const std::string& entry, Shared<DeviceRequests> requests, std::vector<Fact>& out);
  // For a pod that replaces another, and still names that one's claims.
  void make_claims_anew(PodSpec& pod, std::vector<Fact>& out);

 private:
  void note(const ResourceClaimSpec& claim, absl::btree_set<std::string>& to_check);
  void publish(ResourceClaimSpec claim, std::vector<Fact>& out);

  absl::flat_hash_map<std::string, std::shared_ptr<const ResourceClaimSpec>> claims_;
  absl::flat_hash_set<std::string> pods_;                                  // The UIDs of those with claims.
  absl::flat_hash_map<std::string, absl::btree_set<std::string>> by_pod_;  // The claims that list it, or that it owns.
};

}  // namespace alicorn::sim
