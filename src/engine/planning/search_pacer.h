#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <string>

#include "engine/queueing/search_memory.h"
#include "engine/queueing/wait.h"
#include "engine/search/work_budget.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// A search for victims, for a gang's room or for a hold can look at every pod in the cluster before it fails. Each
// queue pays for its failures with a pause, so that one tenant's hopeless pods cannot take the scheduler from the
// others.
class SearchPacer {
 public:
  // A search that fails sooner than this costs no pause.
  static constexpr std::uint64_t kFreeVisits = 1000;

  SearchPacer(const State& state, const WorkMeter& work) : state_(state), work_(work) {}

  // Returns whether the search ran and succeeded. The search is skipped if it last failed at this version of what it
  // reads. It is also skipped during a pause, and the wait is then retried when the pause ends.
  bool run(const Queue& leaf, PacedSearch& last, std::uint64_t version, Wait& wait, absl::FunctionRef<bool()> search,
           std::uint64_t free_visits = kFreeVisits);

 private:
  const State& state_;
  const WorkMeter& work_;
  absl::flat_hash_map<std::string, Instant> paid_until_;  // By the queue's path.
};

}  // namespace alicorn::engine
