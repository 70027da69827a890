#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/time.h"
#include "model/nomination.h"

namespace alicorn::engine {

struct Node;
struct Pod;

// A pending pod's right to a node. A pod has one at most, and a victim belongs to one at most.
struct Nomination {
  NominationKind kind = NominationKind::Reservation;
  Node* node = nullptr;
  std::vector<Pod*> victims;  // Those that have yet to go. For a swap, the placeholder.
  Instant made;
  std::uint64_t serial = 0;
  // Whether the pod's size is set aside on the node. A swap in place needs none: the placeholder holds it.
  bool holds_room = false;
  bool borrows = false;  // It never had victims of its own, and counts on pods that were leaving anyway.
  std::optional<Instant> placeholder_created;

  // Whether its own victims have all gone, so that the room they left is its.
  bool is_served() const { return victims.empty() && !borrows; }
  // Whether the rules about other pods count the pod as being on the node already.
  bool stands_in() const { return kind != NominationKind::Reservation; }
};

}  // namespace alicorn::engine
