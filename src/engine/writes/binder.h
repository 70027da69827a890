#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>

#include "engine/state/state.h"
#include "engine/writes/write_log.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Takes a pod from the decision to the API server's word that it is bound.
class Binder {
 public:
  // Decisions run this far ahead of the API server, and no further, so an urgent pod never waits behind many.
  static constexpr std::size_t kWindow = 256;

  Binder(State& state, WriteIds& ids, Effects& out) : state_(state), log_(ids), out_(out) {}

  bool has_room() const { return log_.in_flight() < kWindow; }
  void bind(Pod& pod, Node& node);

  bool awaits(WriteId id) const { return log_.awaits(id); }
  void write_ended(const WriteEnded& fact);
  // The watch shows the pod on the node that we assumed.
  void confirm(Pod& pod);
  // The pod has gone, is bound elsewhere, or has lost its node.
  void forget(Pod& pod);

  void retry_due();
  Instant next_retry() const { return retry_room() == 0 ? kNever : log_.next_due(); }

 private:
  void send(Pod& pod);
  void release(Pod& pod, const WriteEnded& refusal);
  std::size_t retry_room() const;

  State& state_;
  WriteLog log_;
  Effects& out_;
  absl::flat_hash_set<const Pod*> may_yet_land_;
};

}  // namespace alicorn::engine
