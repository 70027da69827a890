#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/resources.h"
#include "base/time.h"
#include "engine/state/loan.h"
#include "model/expected_end.h"
#include "model/nomination.h"

namespace alicorn::engine {

struct Application;
struct Node;
struct Pod;
struct Queue;

struct Placement {
  Pod* pod = nullptr;
  Node* node = nullptr;
};

// Room on a node for a member that does not exist yet.
struct KeptRoom {
  Node* node = nullptr;
  Resources size;

  bool operator==(const KeptRoom&) const = default;
};

// When a hold's unit should start, and what follows from that. See docs/backfill.md.
struct StartPlan {
  std::optional<ExpectedEnd> start;  // When the last pod in its way ends.
  bool lends_on_guesses = false;
  // Whether that pod is of the holder's own queue or namespace, which could put the start off as it likes.
  bool waits_for_own = false;
  Instant first_guessed =
      kNever;                 // The earliest start that rested on guesses. Once that has passed, the plan has slipped.
  bool was_promised = false;  // Some start of the hold has rested on limits.
  // The users, with their namespaces, whose loans on a guess have put the start off.
  std::vector<std::pair<std::string, std::string>> late_users;

  // Whether the hold trusts the start enough to choose its nodes by it.
  bool is_trusted() const { return start && (start->basis == TimeBasis::Limits || lends_on_guesses); }
  bool operator==(const StartPlan&) const = default;
};

// What a nomination of the kind Hold keeps for its unit, and how that is going.
struct Hold {
  const Queue* queue = nullptr;
  std::int32_t priority = 0;
  bool trusted_daemon = false;
  bool has_topology = false;
  bool stalled = false;    // The hold has gained nothing for too long, and gives way to others.
  std::size_t quotas = 0;  // How many it holds, from the front of quotas_of().
  std::size_t nodes = 0;   // How many count against the bound: none for a trusted DaemonSet's pod.
  Resources size;          // What it holds of each quota.
  std::vector<KeptRoom> kept;
  StartPlan plan;

  double least_shortfall = 0;  // The least that it has ever lacked, as a sum of shares of its size.
  Instant gained_at;           // When that was.
  Instant chosen_at;           // When all its nodes were last chosen.
};

// A waiting unit's right to room. A pod is in one at most, and so is a victim. A hold without pods is kept room: that
// of a pod group's members to come.
struct Nomination {
  NominationKind kind = NominationKind::Hold;
  std::uint64_t serial = 0;            // Lower is older. A hold keeps it when it comes to hold more.
  Application* application = nullptr;  // Null for another scheduler's pod.
  std::vector<Pod*> pods;              // In the order in which they can be placed. Each knows its node.
  std::vector<Pod*> victims;           // Those that have yet to go. For a swap, the placeholder.
  // Whether the pods are charged to their nodes. A swap in place needs no charge: the placeholder has the room.
  bool takes_room = false;
  bool without_victims = false;  // The unit never had victims of its own, and counts on pods that were leaving anyway.
  std::optional<Instant> placeholder_created;
  Loan placeholder_loan;
  Hold hold;

  bool is_kept_room() const { return pods.empty(); }
  // Whether its own victims have all gone, so that the room which they left is its own.
  bool victims_have_gone() const { return victims.empty() && !without_victims; }
  // Whether its pods are about to start, so that the rules about other pods count them as being on their nodes.
  bool is_imminent() const { return kind == NominationKind::Preemption || kind == NominationKind::Swap; }
};

}  // namespace alicorn::engine
