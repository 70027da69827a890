#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/commit/claim_writer.h"
#include "engine/commit/pod_reviews.h"
#include "engine/commit/write_log.h"

namespace alicorn::engine {

// Holds a placed pod's bind back until each of its ResourceClaims is reserved for it, with the devices that were
// chosen. The kubelet starts no pod that a claim does not list.
class ClaimWaits {
 public:
  static constexpr std::size_t kWindow = 64;

  struct Ended {
    Pod* pod;
    std::optional<std::string> failure;
  };

  ClaimWaits(State& state, WriteIds& ids, Effects& out)
      : state_(state), writer_(state, ids, out), log_(ids, kWindow), out_(out) {}

  // Gives the claims their devices. Call it just before the pod is assumed. Returns whether the pod has to wait.
  bool start(Pod& pod, const constraints::DeviceChoice& choice);
  void forget(Pod& pod);
  // Call it just before the pod loses its node, if no bind of it can land any more.
  void roll_back(Pod& pod);
  bool has(const Pod& pod) const { return waits_.contains(&pod); }
  // The first claim that is not reserved for the pod yet. Empty if it does not wait.
  std::string awaited_by(const Pod& pod) const;

  void pod_changed(Pod& pod);
  void write_ended(const WriteEnded& fact);
  // Works out which writes the claims need. It moves no pod.
  void review_claims();
  // Returns the waits that are over. The caller must forget those pods.
  std::vector<Ended> advance();
  void send_due();
  Instant next_deadline() const;

 private:
  struct Step {
    std::string claim;
    std::string uid;  // Empty until the watch shows a claim that we create.
    std::shared_ptr<const DeviceAllocation> allocation;
  };
  struct Wait {
    std::vector<Step> steps;
    std::string extended_claim;  // The name that the pod's status must have.
    std::vector<RequestMapping> mappings;
    bool status_landed = false;
    Instant deadline;
    std::optional<std::string> failure;
  };
  enum class Progress : std::uint8_t { Reserved, Waiting, NeedsStatus };
  using Outcome = std::expected<Progress, std::string>;

  void add_extended_claim(const Pod& pod, const constraints::DeviceChoice& choice, Wait& wait);
  Outcome progress_of(Step& step, const Pod& pod) const;
  Outcome review(Wait& wait, const Pod& pod) const;

  State& state_;
  ClaimWriter writer_;
  WriteLog log_;  // Of the pods' statuses.
  Effects& out_;
  absl::flat_hash_map<const Pod*, Wait> waits_;
  PodReviews reviews_;
  std::uint64_t claims_made_ = 0;
};

}  // namespace alicorn::engine
