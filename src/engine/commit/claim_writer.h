#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/fair_queue.h"
#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Makes each ResourceClaim say what has been decided: the finalizer, the allocation and the pods that it is reserved
// for. A claim has one write at a time, which is worked out from the claim as it is now and is conditional on its
// version. So a write that may have landed can be sent again, and one that is late does nothing.
class ClaimWriter {
 public:
  static constexpr std::size_t kWindow = 192;
  // No write, of ours or of an earlier leader's, lands later than this after its answer was lost.
  static constexpr Duration kLongestWrite = std::chrono::minutes(1);
  // How long a claim that is reserved for nobody keeps its devices while its pods wait.
  static constexpr Duration kLongestUnused = std::chrono::seconds(2);

  ClaimWriter(State& state, WriteIds& ids, Effects& out) : state_(state), ids_(ids), out_(out) {}

  // For a claim that the pod's extended resources need. Its id is set when it is sent.
  void create(const std::string& key, CreateExtendedClaim creation);
  void reserve(const std::string& key, Pod& pod);
  void stop_reserving(const std::string& key, Pod& pod);
  // For a pod that no bind can place any more. The devices are freed too, unless another pod has them.
  void roll_back(const std::string& key, const Pod& pod);

  bool is_reserved(const std::string& key, const Pod& pod) const;
  // Why the latest write for its pods was refused. Empty if it was not.
  const std::string& refusal_of(const std::string& key) const { return claims_.at(key).refusal; }

  bool awaits(WriteId id) const { return in_flight_.contains(id); }
  void write_ended(const WriteEnded& fact);
  // Returns the pods that wait for claims which have changed, or whose writes have ended.
  std::vector<Pod*> review();
  bool has_claims_to_review() const { return !to_review_.empty(); }
  void send_due();
  Instant next_deadline() const { return deadlines_.empty() ? kNever : deadlines_.begin()->first; }

 private:
  // The writes that were sent for one version of the claim.
  struct Attempts {
    std::string version;
    bool allocates = false;
    bool landed = false;
    Instant may_land_until;
    std::vector<ClaimConsumer> consumers;  // Those that the latest lists.
  };
  struct Claim {
    absl::btree_set<Pod*, OldestFirst> to_reserve;
    absl::btree_set<std::string> to_remove;  // UIDs. While there are any, the claim is being rolled back.
    std::optional<CreateExtendedClaim> creation;
    std::optional<Attempts> attempts;
    bool is_in_flight = false;
    std::uint64_t place_in_line = 0;  // The same for all of its writes, so that pods are ready one after another.
    bool is_in_line = false;
    int failures = 0;
    Instant not_before;
    Instant left_over_since = kNever;
    Instant deadline = kNever;
    std::string refusal;
  };
  enum class Write : std::uint8_t { None, Create, Protect, SetStatus, Delete };

  const ResourceClaimSpec* spec_of(const std::string& key) const;
  std::string version_of(const std::string& key) const;
  void review(const std::string& key, Claim& claim);
  void forget_settled_attempts(const std::string& key, Claim& claim) const;
  Instant roll_back_if_left_over(const std::string& key, Claim& claim);
  std::vector<std::string> pods_left_in(const ResourceClaimSpec& spec);
  bool is_abandoned(const ResourceClaimSpec& spec) const;
  Write next_write(const std::string& key, const Claim& claim) const;
  static std::vector<ClaimConsumer> consumers_for(const ResourceClaimSpec& spec, const Claim& claim);
  void send(const std::string& key, Claim& claim, Write write);
  SetClaimStatus status_for(const std::string& key, const Claim& claim) const;

  State& state_;
  WriteIds& ids_;
  Effects& out_;
  absl::node_hash_map<std::string, Claim> claims_;  // Those with anything left to do.
  absl::btree_set<std::string> to_review_;
  absl::btree_set<std::pair<Instant, std::string>> deadlines_;
  FairQueue<std::uint64_t, std::string> line_;
  std::uint64_t places_made_ = 0;
  absl::flat_hash_map<WriteId, std::string> in_flight_;
};

}  // namespace alicorn::engine
