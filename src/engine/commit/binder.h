#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "engine/commit/bind_window.h"
#include "engine/commit/claim_waits.h"
#include "engine/commit/group_starts.h"
#include "engine/commit/volume_waits.h"
#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Takes a pod from the decision to the API server's word that it is bound.
class Binder {
 public:
  Binder(State& state, WriteIds& ids, Effects& out)
      : state_(state), log_(ids, kRetryWindow), volumes_(state, ids, out), claims_(state, ids, out), out_(out) {}

  bool has_room() const { return window_.has_room(); }
  // Whether so many binds of the pod's namespace are slow that its own would only wait behind them all.
  bool is_backed_up(const Pod& pod) const;
  // A pod first waits for its volumes and its ResourceClaims, outside the window. So does any pod while that is full.
  // Members of a pod group also wait for each other. `devices` is empty, or has a choice for each pod.
  void bind(std::span<const Placement> unit, std::span<const constraints::DeviceChoice> devices, Loan loan);

  VolumeWaits& volumes() { return volumes_; }
  ClaimWaits& claims() { return claims_; }
  void write_ended(const WriteEnded& fact);
  // The watch shows the pod on the node that we assumed.
  void confirm(Pod& pod);
  // The pod has gone, is bound elsewhere, or has lost its node.
  void forget(Pod& pod);

  void retry_due();
  // After a pass: sends the first writes for the claims of the pods that it has placed.
  void send_claim_writes();
  Instant next_retry() const;

 private:
  // For retries and for binds that had to wait. It is half, so that writes which keep failing do not starve the others.
  static constexpr std::size_t kRetryWindow = BindWindow::kSize / 2;

  void assume(Pod& pod, Node& node, Loan loan);
  void send_or_enqueue(Pod& pod, std::size_t rank);
  void send_all(const GroupStarts::Pods& members);
  void send(Pod& pod, WriteId id);
  void abandon_start_of(const Pod& pod);
  void withdraw_abandoned();
  void release(Pod& pod, std::string reason, std::string note);
  template <typename Waits>
  void end_waits(Waits& waits, const char* failure_reason, std::string_view what_failed);
  void go_on_if_ready(Pod& pod);

  State& state_;
  BindWindow window_;
  WriteLog log_;
  VolumeWaits volumes_;
  ClaimWaits claims_;
  GroupStarts starts_;
  absl::btree_set<Pod*, OldestFirst> abandoned_;  // Their binds have not been sent, and now will not be.
  Effects& out_;
  absl::flat_hash_set<const Pod*> may_yet_land_;
};

}  // namespace alicorn::engine
