#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <variant>
#include <vector>

#include "engine/queueing/refusal.h"
#include "engine/state/node.h"
#include "model/cause.h"

// What the parts that read the state propose, and the pass commits.
namespace alicorn::engine {

struct Place {
  Pod* pod;
  Node* node;
};
struct Nominate {
  Pod* pod;
  Node* node;
  NominationKind kind;
  std::vector<Pod*> victims;
};
struct EndNomination {
  Pod* pod;
};
struct ReleasePlaceholder {
  Pod* placeholder;
  const Pod* outgrown_by;
};
using Step = std::variant<Place, Nominate, EndNomination, ReleasePlaceholder>;

// All of its steps are taken, or none.
using Plan = absl::InlinedVector<Step, 1>;

// A delay in a queue file can be so long that adding it to an instant would overflow.
constexpr Duration kLongestDelay = std::chrono::years(30);

struct Wait {
  Refusal refusal;
  PreemptionStatus preemption = PreemptionStatus::NoUse;
  Instant ask_again_at = kNever;     // Even if nothing changes.
  bool placements_may_help = false;  // Though they free nothing.
  // Of a reserver that has its quota, cannot preempt, and fits on no node for reasons of that node alone.
  bool only_for_room = false;
};

using Decision = std::expected<Plan, Wait>;

inline Decision wait_for(Refusal refusal) { return std::unexpected(Wait{.refusal = std::move(refusal)}); }

// Spares equal pods a costly search that has just failed.
struct FailedSearch {
  std::uint64_t changes = 0;  // Of the state, when it failed.
  Duration pause{};
  Instant not_before;
  PreemptionStatus why = PreemptionStatus::NotSearchedYet;
};

}  // namespace alicorn::engine
