#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <string>

#include "engine/state/state.h"
#include "engine/writes/volume_waits.h"
#include "engine/writes/write_log.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Takes a pod from the decision to the API server's word that it is bound.
class Binder {
 public:
  // Decisions run this far ahead of the API server, and no further, so an urgent pod never waits behind many.
  static constexpr std::size_t kWindow = 256;

  Binder(State& state, WriteIds& ids, Effects& out) : state_(state), log_(ids), volumes_(state, ids, out), out_(out) {}

  bool has_room() const { return in_flight() < kWindow; }
  // A pod with unbound claims first waits for those, outside the window. So does any pod while it is full.
  void bind(Pod& pod, Node& node);

  VolumeWaits& volumes() { return volumes_; }
  void write_ended(const WriteEnded& fact);
  // The watch shows the pod on the node that we assumed.
  void confirm(Pod& pod);
  // The pod has gone, is bound elsewhere, or has lost its node.
  void forget(Pod& pod);

  void retry_due();
  Instant next_retry() const;

 private:
  void send(Pod& pod);
  void release(Pod& pod, std::string reason, std::string note);
  void end_volume_waits();
  std::size_t in_flight() const { return log_.in_flight() + volumes_.in_flight(); }
  std::size_t room_beside(std::size_t retries) const;
  std::size_t retry_room() const { return room_beside(log_.retries_in_flight()); }
  std::size_t volume_room() const { return room_beside(volumes_.in_flight()); }

  State& state_;
  WriteLog log_;
  VolumeWaits volumes_;
  Effects& out_;
  absl::flat_hash_set<const Pod*> may_yet_land_;
};

}  // namespace alicorn::engine
