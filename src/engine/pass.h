#pragma once

#include <cstdint>
#include <expected>

#include "engine/fit/node_finder.h"
#include "engine/fit/refusal.h"
#include "engine/ordering/backlog.h"
#include "engine/state/state.h"
#include "engine/writes/binder.h"

namespace alicorn::engine {

// Places pending pods, one at a time and in order, until every class is refused or the bind window is full.
class Pass {
 public:
  Pass(State& state, Backlog& backlog, NodeFinder& finder, Binder& binder)
      : state_(state), backlog_(backlog), finder_(finder), binder_(binder) {}

  enum class End : std::uint8_t { AtRest, WindowFull, Yielded };
  End run();

  // The node for the lane's first pod, or why there is none. It places nothing.
  std::expected<Node*, Refusal> judge(const Lane& lane);

 private:
  static constexpr int kDecisionsPerStep = 4096;

  void recheck_refused();

  State& state_;
  Backlog& backlog_;
  NodeFinder& finder_;
  Binder& binder_;
  std::uint64_t reliefs_seen_ = 0;
  std::uint64_t arrivals_seen_ = 0;
};

}  // namespace alicorn::engine
