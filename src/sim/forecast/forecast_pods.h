#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "model/facts.h"
#include "sim/simulated_claims.h"

namespace alicorn::sim {

// The pods of a forecast, and what their controllers do when one starts or ends.
class ForecastPods {
 public:
  explicit ForecastPods(SimulatedClaims& claims) : claims_(claims) {}

  // Follows a fact that the engine is told.
  void note(const Fact& fact);
  // Null for a pod that has gone.
  PodSpecPtr find(const std::string& uid) const;

  void succeed(const std::string& uid, std::vector<Fact>& out);
  void replace_victim(const PodSpec& victim, Instant now, std::vector<Fact>& out);
  // A Spark driver creates the other members of its gang only once it runs. This gives each placeholder of such a gang
  // a member that declares what the running pod does. Call it once the engine has made its swaps.
  void create_late_members(Instant now, std::vector<Fact>& out);

 private:
  using NamespacedName = std::pair<std::string, std::string>;

  void create(PodSpec pod, Instant now, std::vector<Fact>& out);

  SimulatedClaims& claims_;
  absl::flat_hash_map<std::string, PodSpecPtr> pods_;  // By UID.
  absl::flat_hash_map<NamespacedName, std::shared_ptr<const JobSpec>> jobs_;
  // The UIDs of placed placeholders that have been given no member, by the UID of their owner.
  absl::flat_hash_map<std::string, std::vector<std::string>> placeholders_;
  std::vector<std::string> started_owners_;
  std::uint64_t pods_created_ = 0;
};

}  // namespace alicorn::sim
