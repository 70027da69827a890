#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/planning/limits.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"
#include "engine/search/trial.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// When enough pods will have ended.
struct Ready {
  ExpectedEnd time;
  const Pod* last = nullptr;  // Null if none has to.
};

// Tells when nodes and quotas will have room for one unit. Each answer is unset if there is no telling.
class ReadyTimes {
 public:
  ReadyTimes(const Unit& unit, const State& state, NodeIndex& index, Guessing guessing);

  // For one more pod, beside the trial's pods and the holds that bind in it.
  std::optional<Ready> on(const Node& node, const Pod& pod, const Trial& trial);
  // When it has room for one, two and so on up to `most` such pods, if they mind no other pods. The list ends where
  // there is no telling, and is valid until the next call.
  std::span<const Ready> slots_on(const Node& node, const Pod& pod, std::size_t most, const Trial& trial);
  std::optional<Ready> on_all(std::span<const Placement> placements);
  // It visits every pod under each quota that is short.
  std::optional<Ready> in_quotas();

  // When the first guess that was read will have passed. The answers may differ from then on.
  Instant next_guessed_end() const { return next_guessed_end_; }

 private:
  void consider(const Pod& pod, const Trial& trial);
  void consider_pods_under(const Queue& queue, const QuotaUsage& quota, const Trial& trial);
  void sort_ends();
  // Of the pods that have been considered.
  std::optional<Ready> once_freed(Resources lacking);

  const Unit& unit_;
  const State& state_;
  NodeIndex& index_;
  Guessing guessing_;
  bool minds_other_pods_;
  std::vector<Ready> ends_;
  std::vector<Ready> slots_;
  Instant next_guessed_end_ = kNever;
};

}  // namespace alicorn::engine
