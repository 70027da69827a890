#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/search/shape.h"
#include "model/cause.h"

namespace alicorn::engine {

// The latest run of a costly search. The SearchPacer reads it to say when the next may start.
struct PacedSearch {
  std::optional<std::uint64_t> version;  // Of what the search read. While that is the same, so is the result.
  Duration pause{};
  Instant not_before;
};

// Stands for all that the search for a gang's drained room reads.
struct DrainedInputs {
  std::uint64_t lasting_changes = 0;
  std::uint64_t state_changes = 0;
  absl::InlinedVector<constraints::PodChecks::Context, 1> rules;

  bool operator==(const DrainedInputs&) const = default;
};

// What the searches for a class have found, so that the next need not start from nothing. Dropping it changes no
// decision, apart from when a paced search runs.
struct SearchMemory {
  PacedSearch for_free_room;  // Of a gang.
  PacedSearch for_victims;
  Instant next_victim_of_age = kNever;  // When a pod that was too young to take no longer is.
  PreemptionStatus why_no_victims = PreemptionStatus::NotSearchedYet;
  PacedSearch for_lent_room;  // Of a gang.

  PacedSearch for_sooner_nodes;
  PacedSearch for_quota_in_time;
  Instant next_guessed_end = kNever;  // When what those two found is outdated, though nothing has changed.
  // By a single pod that holds a node: none was ready before this, as of so many changes to nodes.
  Instant no_node_ready_before;
  std::uint64_t node_changes_seen = 0;

  // By a unit that holds only quota: nodes that it could have by its planned start, with each pod's place in the hold.
  std::vector<std::pair<std::size_t, NodeId>> nodes_in_time;
  // By a unit that would start in such a holder's quota, without a loan and with one.
  PacedSearch for_spare_quota;
  PacedSearch for_lent_quota;

  PacedSearch for_hold;
  Instant hold_reviewed_at;
  std::uint64_t gains_seen = 0;  // By a gang that holds nodes. None of them gave room to a member.

  PacedSearch for_drained_room;                            // Of a gang.
  std::pair<DrainedInputs, std::uint64_t> drained_inputs;  // With a count of their changes.
  bool gang_could_start = false;                           // On nodes that it could hold.
  bool gang_is_hopeless = false;                           // Even once the pods on all other nodes have ended too.
  DrainedMemory drained;  // Of a single pod in a gang's application. Other pods use that of their shape.
};

}  // namespace alicorn::engine
