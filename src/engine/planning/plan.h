#pragma once

#include <absl/container/inlined_vector.h>

#include <expected>
#include <utility>
#include <variant>
#include <vector>

#include "engine/queueing/wait.h"
#include "engine/state/node.h"

// What the planners propose, and the committer carries out.
namespace alicorn::engine {

using Place = Placement;
// Replaces any nomination that the pods have.
struct Nominate {
  NominationKind kind;
  std::vector<Placement> placements;
  std::vector<Pod*> victims;
  Hold hold;
  bool reclaims_loans = false;  // The victims are borrowers that have outstayed their limits.
};
// The nomination cannot come true, or another unit has taken its place.
struct EndNomination {
  Nomination* nomination;
};
// Moves some of the hold's pods to other nodes.
struct MoveHold {
  Nomination* hold;
  std::vector<Placement> placements;
};
// A search has chosen anew for all of the hold's pods, in this order. Those that stay on their nodes are left alone.
struct ReplanHold {
  Nomination* hold;
  std::vector<Placement> placements;
};
// The hold lacks less than it ever has.
struct RecordGain {
  Nomination* hold;
  double shortfall;
};
struct PlanStart {
  Nomination* hold;
  StartPlan plan;
};

// The pods that the plan places start on this loan.
struct Borrow {
  Loan loan;
};

// The devices of the pods that the plan places, in their order.
struct Allocate {
  std::vector<constraints::DeviceChoice> choices;
};

struct MarkStalled {
  Nomination* hold;
};
// Another unit needs the room of a stalled hold, which ends and is not made again for a while.
struct LetGo {
  Nomination* hold;
};
struct StartTimeOut {
  Application* gang;
};
struct ReleasePlaceholder {
  Pod* placeholder;
  const Pod* outgrown_by;
};
using Step = std::variant<Place, Nominate, EndNomination, MoveHold, ReplanHold, RecordGain, PlanStart, Borrow, Allocate,
                          MarkStalled, LetGo, StartTimeOut, ReleasePlaceholder>;

// All of its steps are taken, or none.
using Plan = absl::InlinedVector<Step, 1>;

using Decision = std::expected<Plan, Wait>;

inline Decision wait_for(Refusal refusal) { return std::unexpected(Wait{.refusal = std::move(refusal)}); }

inline Decision wait_for(Refusal refusal, Requeue event) {
  Decision decision = wait_for(std::move(refusal));
  decision.error().retry_on(event);
  return decision;
}

}  // namespace alicorn::engine
