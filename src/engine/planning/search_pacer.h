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

  struct Terms {
    std::int64_t queues_at_full_rate;  // More queues than this share the allowance of so many.
    bool charges_success;
  };
  // A unit waits for these.
  static constexpr Terms kForStarts = {.queues_at_full_rate = 4, .charges_success = false};
  // A hold can come a moment later, and in a large, full cluster there are always more to be made.
  static constexpr Terms kForHolds = {.queues_at_full_rate = 1, .charges_success = true};

  SearchPacer(const State& state, const WorkMeter& work, Terms terms) : state_(state), work_(work), terms_(terms) {}

  // Returns whether the search ran and succeeded. The search is skipped if it last failed at this version of what it
  // reads. It is also skipped during a pause, and the wait is then retried when the pause ends.
  bool run(const Queue& leaf, PacedSearch& last, std::uint64_t version, Wait& wait, absl::FunctionRef<bool()> search,
           std::uint64_t free_visits = kFreeVisits);
  bool is_paused(const Queue& leaf, const PacedSearch& last) const { return state_.now() < end_of_pause(leaf, last); }

 private:
  Instant end_of_pause(const Queue& leaf, const PacedSearch& last) const;
  void charge(const Queue& leaf, Duration cost);

  const State& state_;
  const WorkMeter& work_;
  Terms terms_;
  absl::flat_hash_map<std::string, Instant> paid_until_;  // By the queue's path.
  Instant counted_at_;                                    // When the queues that no longer pay were last dropped.
};

}  // namespace alicorn::engine
