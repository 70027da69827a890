#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <optional>

#include "engine/queueing/decision.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// A search for victims, or for a whole gang, can look at every pod in the cluster before it fails. Each queue pays for
// its failures with a pause, so that one tenant's hopeless pods cannot take the scheduler from the others.
class SearchPacer {
 public:
  explicit SearchPacer(const State& state) : state_(state) {}

  // The visits of all searches to nodes and pods, which they count themselves.
  std::size_t& visits() { return visits_; }

  // Returns whether the search ran and succeeded, and otherwise completes the wait.
  bool run(Queue& leaf, FailedSearch& failed, Wait& wait, absl::FunctionRef<std::optional<PreemptionStatus>()> search);

 private:
  const State& state_;
  std::size_t visits_ = 0;
};

}  // namespace alicorn::engine
