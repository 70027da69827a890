#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/pod.h"

namespace alicorn::engine {

// Which pods use which ResourceClaims. One pod is charged for each claim, however many share it.
class ClaimUsers {
 public:
  // Our own placed pods, then other placed ones, then those that wait. Of equals, the first to come.
  struct ChargedFirst {
    bool operator()(const Pod* a, const Pod* b) const;
  };
  using Pods = absl::btree_set<Pod*, ChargedFirst>;
  using Keys = absl::btree_set<std::string>;

  void add(Pod& pod);
  void remove(Pod& pod);

  // The claims that the pod names, in order and each once. Not the one for its extended resources.
  static std::vector<std::string> named_by(const PodSpec& pod);
  // Empty unless the pod has a node, and a claim serves its extended resources there.
  std::string extended_claim_of(const Pod& pod) const;
  // For a pod that is about to be placed. It lasts until forget_extended_claim().
  void set_extended_claim(const Pod& pod, std::string key) { extended_claims_[&pod] = std::move(key); }
  void forget_extended_claim(const Pod& pod);

  const Pods& of(const std::string& claim) const;
  // These two answer alike whether or not the pod has been added.
  bool is_charged_for(const Pod& pod, const std::string& claim) const;
  bool is_shared_with_others(const Pod& pod, const std::string& claim) const;
  bool has_placed_pod(const std::string& claim) const {
    return !of(claim).empty() && (*of(claim).begin())->node != nullptr;
  }

  // The claim itself has changed in a way that bears on its pods.
  void claim_changed(const std::string& claim) { changed_.insert(claim); }
  // The pods whose needs or charges may be out of date, since the last call. `touched` gets their claims.
  std::vector<Pod*> take_outdated(Keys& touched);
  // Those that wait with a claim which has devices already.
  const Pods& waiting_with_devices() const { return waiting_with_devices_; }

 private:
  struct Users {
    Pods pods;
    Pods maybe_charged;      // The one that was at the last take_outdated(), and those added since.
    bool is_shared = false;  // As of that call.
  };

  std::vector<std::string> all_claims_of(const Pod& pod) const;

  absl::flat_hash_map<std::string, Users> by_claim_;
  absl::flat_hash_map<const Pod*, std::string> extended_claims_;
  Pods waiting_with_devices_;
  Keys touched_;
  Keys changed_;
};

}  // namespace alicorn::engine
