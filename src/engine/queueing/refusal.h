#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "base/resources.h"
#include "constraints/reason.h"
#include "engine/state/application.h"
#include "engine/state/queue.h"

namespace alicorn::engine {

// Why a pending pod cannot be placed now, in the order in which it is checked.
struct Unsupported {};
struct AwaitsGang {};
struct AwaitsTurn {
  std::string holder;       // The application whose gang is partly placed.
  std::string public_name;  // What the waiting pod's namespace may be told of it.
};
struct AwaitsVictims {};
struct NoNodeForSwap {};
struct QueueOutOfSlots {
  const Queue* queue;
};
struct AccountOutOfSlots {
  const Account* account;
};
struct AccountFull {
  const Account* account;
  ResourceName resource;
};
struct QueueFull {
  const Queue* queue;
  ResourceName resource;
};
struct NoNode {
  // For a pod that another's arrival can help, by affinity, spread or a shared volume: its count of those so far.
  std::optional<std::uint64_t> arrivals;
};

using Refusal = std::variant<Unsupported, AwaitsGang, AwaitsTurn, AwaitsVictims, NoNodeForSwap, QueueOutOfSlots,
                             AccountOutOfSlots, AccountFull, QueueFull, constraints::ClaimFault, NoNode>;

// Whether the limits on running applications keep this one from starting.
std::optional<Refusal> slot_refusal(const Application& application);
// The same, whatever its state.
std::optional<Refusal> first_without_free_slot(const Application& application);
// Whether a user's, group's or queue's limit leaves no room for one more pod of this size.
std::optional<Refusal> quota_refusal(const Application& application, const Resources& size);
// The same, with another measure of what each holds.
using Load = absl::FunctionRef<Total(const QuotaUsage&, const ResourceName&)>;
std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load);
// Whether the nodes, taken together, have that much room that our pods do not use.
bool fits_in_cluster(const Resources& size, const Queue& root);

}  // namespace alicorn::engine
