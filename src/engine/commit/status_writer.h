#pragma once

#include <cstddef>

#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Keeps the status of each unplaced pod in line with its condition. What to write is decided only when it can be sent,
// from the pod as it is then, so a backlog of writes never holds a stale one.
class StatusWriter {
 public:
  static constexpr std::size_t kWindow = 64;

  StatusWriter(State& state, WriteIds& ids, Effects& out) : state_(state), log_(ids, kWindow), out_(out) {}

  void set_condition(Pod& pod, PodCondition condition);
  // After a new version of the pod, or of what its condition says.
  void review(Pod& pod);
  void forget(Pod& pod);

  bool awaits(WriteId id) const { return log_.awaits(id); }
  void write_ended(const WriteEnded& fact);

  void send_due();
  Instant next_due() const { return log_.next_due(); }

 private:
  State& state_;
  WriteLog log_;
  Effects& out_;
};

// Whether the pod is to be given the phase Failed.
inline bool is_to_fail(const Pod& pod) {
  return pod.condition == PodCondition::Failed || pod.condition == PodCondition::GangFailed;
}

// Whether autoscalers take the pod for one that needs a node, or are about to.
bool asks_for_nodes(const Pod& pod);

}  // namespace alicorn::engine
